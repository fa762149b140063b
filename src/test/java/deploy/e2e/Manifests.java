package deploy.e2e;

/** The objects that most tests need. Pods carry the label {@code app: NAME}. */
public final class Manifests {
    /** A container's script that serves HTTP, which makes it ready, and stops when asked to. */
    public static final String SERVE = "trap exit TERM; httpd -h /www; sleep 3600 & wait";

    private Manifests() {}

    public static String configMap(String name, String value) {
        return """
                apiVersion: v1
                kind: ConfigMap
                metadata:
                  name: %s
                data:
                  value: "%s"
                """.formatted(name, value);
    }

    public static String deployment(String name, String tag) {
        return deployment(name, tag, SERVE);
    }

    /** One pod that runs a one-line script, and is ready once that serves HTTP. */
    public static String deployment(String name, String tag, String script) {
        return """
                apiVersion: apps/v1
                kind: Deployment
                metadata:
                  name: %1$s
                spec:
                  selector:
                    matchLabels: {app: %1$s}
                  template:
                    metadata:
                      labels: {app: %1$s}
                    spec:
                      terminationGracePeriodSeconds: 2
                      containers:
                        - name: main
                          image: %2$s:%3$s
                          command: [sh, -c, '%4$s']
                          readinessProbe: {httpGet: {port: 80}, periodSeconds: 1}
                """.formatted(name, Sandbox.IMAGE, tag, script.replace("'", "''"));
    }

    /** A Job that runs a one-line script once, as a hook for the given events. */
    public static String hookJob(String name, String events, String script) {
        return """
                apiVersion: batch/v1
                kind: Job
                metadata:
                  name: %1$s
                  annotations:
                    helm.sh/hook: %2$s
                spec:
                  backoffLimit: 0
                  template:
                    metadata:
                      labels: {app: %1$s}
                    spec:
                      restartPolicy: Never
                      terminationGracePeriodSeconds: 2
                      containers:
                        - name: main
                          image: %3$s:1
                          command: [sh, -c, '%4$s']
                """.formatted(name, events, Sandbox.IMAGE, script.replace("'", "''"));
    }
}
