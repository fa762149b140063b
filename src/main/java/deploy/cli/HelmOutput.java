package deploy.cli;

/**
 * What Helm itself would print on stdout. Scripts read it, so it is the only text that is not redacted.
 *
 * @param isJson whether it must stay valid JSON
 */
record HelmOutput(String text, boolean isJson) {
    HelmOutput(String text) {
        this(text, false);
    }
}
