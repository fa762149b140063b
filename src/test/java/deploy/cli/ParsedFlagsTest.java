package deploy.cli;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import deploy.helm.HelmArgument;
import deploy.util.DeployException;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class ParsedFlagsTest {
    private final UpgradeCommand command = new UpgradeCommand();

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            -in x r c                  | --install=true --namespace=x     | r c
            -inx r c                   | --install=true --namespace=x     | r c
            -n=x r -i=false c          | --namespace=x --install=false    | r c
            -in=x r                    | --install=true --namespace=x     | r
            -la=b r                    | --labels=[a=b]                   | r
            -ni r                      | --namespace=i --install=false    | r
            -n a r -n b                | --namespace=b                    | r
            --wait false r             | --wait=WATCHER                   | false r
            --wait=legacy --dry-run r  | --wait=LEGACY --dry-run=CLIENT   | r
            --atomic true              | --atomic=true                    | true
            --atomic --atomic=F r      | --atomic=false                   | r
            --server-side false r      | --server-side=FALSE              | r
            --description --wait r     | --description=--wait             | r
            --description -- -i r      | --description=-- --install=true  | r
            --description= r           | --description=                   | r
            --set a=-1,b==c -f - r     | --set=[a=-1,b==c] --values=[-]   | r
            --set=a="b" --repo @x @y   | --set=[a="b"] --repo=@x          | @y
            --set ${sys:user.dir} r    | --set=[${sys:user.dir}]          | r
            -i r -- --wait -n          | --install=true --wait=DEFAULT    | r --wait -n
            --rollback-on-failure r -  | --atomic=true                    | r -
            """)
    void splitsAsHelmDoes(String line, String fields, String operands) {
        parse(line, Map.of()).throwIfErrors();
        for (String field : fields.split(" ")) {
            String[] expected = field.split("=", 2);
            assertThat(command.spec().findOption(expected[0]).<Object>getValue())
                    .hasToString(expected[1]);
        }
        assertThat(command.operands).containsExactly(operands.split(" "));
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', quoteCharacter = '`', textBlock = """
            r c --atom           | unknown flag: --atom
            r c --pasword=secret | unknown flag: --pasword
            r c --keep-history   | unknown flag: --keep-history
            r c --debug=x --nope | unknown flag: --nope
            r c -x               | unknown shorthand flag: 'x' in -x
            r c -ix              | unknown shorthand flag: 'x' in -x
            r c --timeout        | flag needs an argument: --timeout
            r c -in              | flag needs an argument: --namespace
            r c --atomic=yes     | invalid argument "yes" for "--atomic" flag: expected true or false
            r c --atomic=        | invalid argument "" for "--atomic" flag: expected true or false
            r c -o xml           | invalid argument "xml" for "--output" flag: expected one of table, json, yaml
            r c --qps=NaN        | invalid argument "NaN" for "--qps" flag: expected a number
            r c --dry-run=x      | invalid argument "x" for "--dry-run" flag: expected client, server or none
            """)
    void refusesWhatHelmRefuses(String line, String message) {
        assertThatThrownBy(parse(line, Map.of())::throwIfErrors)
                .isInstanceOf(DeployException.class)
                .hasMessage(message);
    }

    @ParameterizedTest
    @CsvSource({"0, PT0S", "300s, PT5M", "1m30s, PT1M30S", "1.5h, PT1H30M", "500ms, PT0.5S"})
    void durationsAreGos(String text, Duration expected) {
        parse("--timeout=1s --timeout " + text, Map.of());
        assertThat(command.verdict.timeout).isEqualTo(expected);
    }

    @ParameterizedTest
    @CsvSource({"300", "1d", "5M", "m"})
    void aDurationNeedsOneOfGosUnits(String text) {
        assertThatThrownBy(() -> parse("--timeout=" + text, Map.of()).throwIfErrors())
                .hasMessageContainingAll("\"" + text + "\"", "--timeout", "such as 30s");
    }

    @Test
    void aFlagBeatsItsVariable() {
        parse("-n b --logs=false", Map.of("HELM_NAMESPACE", "a", "DEPLOY_LOGS", "true"));
        assertThat(command.connection.namespace).isEqualTo("b");
        assertThat(command.tracking.logs).isFalse();
    }

    @Test
    void aVariableStandsInForItsFlag() {
        parse("r", Map.of("HELM_NAMESPACE", "${a}", "DEPLOY_LOGS", "1", "HELM_KUBEASGROUPS", "x,,y"));
        assertThat(command.connection.namespace).isEqualTo("${a}");
        assertThat(command.tracking.logs).isTrue();
        assertThat(command.connection.kubeAsGroup).containsExactly("x", "y");
    }

    @Test
    void aBadVariableOfHelmsIsIgnoredAndOneOfOursIsAnError() {
        ParsedFlags flags = parse("r", Map.of("HELM_MAX_HISTORY", "many", "DEPLOY_STABLE_FOR", "5"));
        assertThat(command.historyMax()).isEqualTo(10);
        assertThatThrownBy(flags::throwIfErrors).hasMessageContaining("DEPLOY_STABLE_FOR");
    }

    @Test
    void flagsAfterAnErrorAreStillRead() {
        parse("--nope --timeout=3 --report r.json", Map.of());
        assertThat(command.reportFlags.json).isEqualTo("r.json");
    }

    @Test
    void helmGetsItsFlagsInOrderAndNoneOfOurs() {
        assertThat(parse("--set a=1 --wait -f x --devel=false --logs --set b=2 --verify", Map.of())
                        .forHelm())
                .map(HelmArgument::toString)
                .containsExactly("--set=a=1", "--values=x", "--set=b=2", "--verify=true");
    }

    @Test
    void helmGetsAFalseFlagThatHasAVariableToBeat() {
        Map<String, String> variables = Map.of("HELM_KUBEINSECURE_SKIP_TLS_VERIFY", "true");
        assertThat(parse("--kube-insecure-skip-tls-verify=false", variables).forHelm())
                .map(HelmArgument::toString)
                .containsExactly("--kube-insecure-skip-tls-verify=false");
    }

    private ParsedFlags parse(String line, Map<String, String> environment) {
        return new ParsedFlags(command.spec(), List.of(line.split(" ")), environment);
    }
}
