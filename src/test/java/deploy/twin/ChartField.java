package deploy.twin;

import java.util.List;

/**
 * A field that charts declare and that others edit.
 *
 * @param format its value in YAML, with %s for a word
 * @param empty its empty value in YAML, or "" if it has no valid one
 */
record ChartField(String object, String pointer, String format, String empty) {
    private static final String POD = "/spec/template/spec";
    private static final String CONTAINER = POD + "/containers/main";

    static final List<ChartField> DECLARED = List.of(
            text("configmap/settings", "/data/one"),
            text("configmap/settings", "/data/two"),
            text("configmap/settings", "/metadata/labels/tier"),
            text("configmap/flags", "/data/one"),
            text("configmap/flags", "/metadata/annotations/note"),
            text("secret/login", "/stringData/one"),
            text("secret/login", "/stringData/two"),
            text("service/web", "/spec/selector/tier"),
            new ChartField("service/web", "/spec/ports/metrics", "{port: 9090, targetPort: %s}", ""),
            new ChartField("deployment/web", CONTAINER + "/env/ONE", "{value: '%s'}", "{value: ''}"),
            new ChartField("deployment/web", CONTAINER + "/env/TWO", "{value: '%s'}", ""),
            new ChartField("deployment/web", CONTAINER + "/args", "[run, '%s']", "[]"),
            new ChartField("deployment/web", POD + "/tolerations", "[{key: '%s', operator: Exists}]", "[]"),
            text("deployment/web", POD + "/nodeSelector/zone"),
            text("deployment/web", "/spec/template/metadata/annotations/note"),
            text("widget/main", "/spec/size"),
            text("widget/main", "/spec/settings/one"),
            text("widget/main", "/spec/settings/two"),
            new ChartField("widget/main", "/spec/items", "[first, '%s']", "[]"));

    static final List<ChartField> NEVER_DECLARED = List.of(
            text("configmap/settings", "/data/extra"),
            text("configmap/flags", "/metadata/annotations/extra"),
            text("secret/login", "/stringData/extra"),
            text("service/web", "/spec/selector/extra"),
            new ChartField("service/web", "/spec/ports/extra", "{port: 9999, targetPort: %s}", ""),
            new ChartField("deployment/web", CONTAINER + "/env/extra", "{value: '%s'}", ""),
            text("deployment/web", POD + "/nodeSelector/extra"),
            text("widget/main", "/spec/settings/extra"));

    private static ChartField text(String object, String pointer) {
        return new ChartField(object, pointer, "'%s'", "''");
    }

    String value(String word) {
        return format.formatted(word);
    }

    @Override
    public String toString() {
        return object + ":" + pointer;
    }
}
