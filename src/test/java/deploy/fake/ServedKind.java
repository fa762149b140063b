package deploy.fake;

/** One kind that the server serves, in one version. */
record ServedKind(String apiVersion, String kind, String plural, boolean namespaced, boolean hasStatus) {
    String group() {
        return apiVersion.contains("/") ? apiVersion.substring(0, apiVersion.indexOf('/')) : "";
    }

    /** As errors name it, such as deployments.apps. */
    String qualified(String name) {
        return group().isEmpty() ? name : name + "." + group();
    }
}
