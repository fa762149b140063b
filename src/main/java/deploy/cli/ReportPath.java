package deploy.cli;

/** The path of --report or --junit, which may hold {release} and {namespace}. */
record ReportPath(String template) {
    boolean hasPlaceholders() {
        return template.contains("{release}") || template.contains("{namespace}");
    }

    String fill(String release, String namespace) {
        return template.replace("{release}", safe(release)).replace("{namespace}", safe(namespace));
    }

    /** A run with a bad name writes its report too, and must not write it to another folder. */
    private static String safe(String name) {
        return name.isEmpty() ? "unknown" : name.replaceAll("[^\\w.-]|^\\.", "_");
    }
}
