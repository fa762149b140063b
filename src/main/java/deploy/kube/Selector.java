package deploy.kube;

/** Which objects of a kind a list or a watch covers, in the API's own syntax. */
public record Selector(String labels, String fields) {
    public static final Selector ALL = new Selector("", "");

    public static Selector byLabels(String labels) {
        return new Selector(labels, "");
    }

    public static Selector byFields(String fields) {
        return new Selector("", fields);
    }

    String query() {
        return (labels.isEmpty() ? "" : "&labelSelector=" + ApiResource.encode(labels))
                + (fields.isEmpty() ? "" : "&fieldSelector=" + ApiResource.encode(fields));
    }
}
