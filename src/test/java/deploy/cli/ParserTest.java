package deploy.cli;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import deploy.helm.HelmArgument;
import deploy.policy.Scalars;
import deploy.util.DeployException;
import deploy.util.GoDuration;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.stream.Collectors;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class ParserTest {
    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            -in x r c                  | INSTALL=true NAMESPACE=x     | r c
            -inx r c                   | INSTALL=true NAMESPACE=x     | r c
            -n=x r -i=false c          | NAMESPACE=x INSTALL=false    | r c
            -in=x r                    | INSTALL=true NAMESPACE=x     | r
            -la=b r                    | LABELS=a=b                   | r
            -ni r                      | NAMESPACE=i                  | r
            --wait false r             | WAIT=true                    | false r
            --wait=legacy --dry-run r  | WAIT=legacy DRY_RUN=client   | r
            --atomic true              | ATOMIC=true                  | true
            --server-side false r      | SERVER_SIDE=false            | r
            --description --wait r     | DESCRIPTION=--wait           | r
            --description -- -i r      | DESCRIPTION=-- INSTALL=true  | r
            --description= r           | DESCRIPTION=                 | r
            --set a=-1,b==c -f - r     | SET=a=-1,b==c VALUES=-       | r
            --set=a="b" --set @x @y    | SET=a="b" SET=@x             | @y
            --set ${sys:user.dir} r    | SET=${sys:user.dir}          | r
            -i r -- --wait -n          | INSTALL=true                 | r --wait -n
            --rollback-on-failure r -  | ATOMIC=true                  | r -
            """)
    void splitsAsHelmDoes(String line, String flags, String operands) {
        Arguments arguments = parse(line, Map.of());
        arguments.throwIfErrors();
        assertThat(arguments.given().stream()
                        .map(given -> given.flag() + "=" + given.value())
                        .collect(Collectors.joining(" ")))
                .isEqualTo(flags);
        assertThat(arguments.operands()).containsExactly(operands.split(" "));
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', quoteCharacter = '`', textBlock = """
            r c --atom           | unknown flag: --atom
            r c --pasword=secret | unknown flag: --pasword
            r c --keep-history   | unknown flag: --keep-history
            r c -x               | unknown shorthand flag: 'x' in -x
            r c -ix              | unknown shorthand flag: 'x' in -x
            r c --timeout        | flag needs an argument: --timeout
            r c -in              | flag needs an argument: --namespace
            r c --atomic=yes     | invalid argument "yes" for "--atomic" flag: expected true or false
            r c --atomic=        | invalid argument "" for "--atomic" flag: expected true or false
            """)
    void refusesWhatHelmRefuses(String line, String message) {
        assertThatThrownBy(parse(line, Map.of())::throwIfErrors)
                .isInstanceOf(DeployException.class)
                .hasMessage(message);
    }

    @ParameterizedTest
    @CsvSource({"0, PT0S", "300s, PT5M", "1m30s, PT1M30S", "1.5h, PT1H30M", "500ms, PT0.5S"})
    void durationsAreGos(String text, Duration expected) {
        assertThat(parse("--timeout=1s --timeout " + text, Map.of()).value(Flag.TIMEOUT, GoDuration::parse))
                .contains(expected);
    }

    @ParameterizedTest
    @CsvSource({"300", "1d", "5M", "m"})
    void aDurationNeedsOneOfGosUnits(String text) {
        assertThatThrownBy(() -> parse("--timeout=" + text, Map.of()).value(Flag.TIMEOUT, GoDuration::parse))
                .hasMessageContainingAll("\"" + text + "\"", "--timeout", "such as 30s");
    }

    @Test
    void aFlagBeatsItsVariable() {
        Map<String, String> variables = Map.of("HELM_NAMESPACE", "a", "DEPLOY_LOGS", "true");
        assertThat(parse("r", variables).text(Flag.NAMESPACE)).isEqualTo("a");
        assertThat(parse("r", variables).isOn(Flag.LOGS)).isTrue();
        assertThat(parse("-n b", variables).text(Flag.NAMESPACE)).isEqualTo("b");
        assertThat(parse("--logs=false", variables).isOn(Flag.LOGS)).isFalse();
    }

    @Test
    void aBadVariableOfHelmsIsPassedOverAndOneOfOursIsAnError() {
        Arguments arguments = parse("r", Map.of("HELM_MAX_HISTORY", "many", "DEPLOY_STABLE_FOR", "5"));
        assertThat(arguments.value(Flag.HISTORY_MAX, Scalars::integer)).isEmpty();
        assertThatThrownBy(() -> arguments.value(Flag.STABLE_FOR, GoDuration::parse))
                .hasMessageContaining("DEPLOY_STABLE_FOR");
    }

    @Test
    void helmGetsItsFlagsInOrderAndNoneOfOurs() {
        assertThat(parse("--set a=1 --wait -f x --devel=false --logs --set b=2 --verify", Map.of())
                        .forHelm())
                .map(HelmArgument::toString)
                .containsExactly("--set=a=1", "--values=x", "--set=b=2", "--verify=true");
    }

    @Test
    void helmSeesTheSameSettingsWhenVariablesAreInvolved() {
        Map<String, String> variables = Map.of("HELM_KUBEINSECURE_SKIP_TLS_VERIFY", "true", "HELM_DEBUG", "1");
        assertThat(parse("--kube-insecure-skip-tls-verify=false", variables).forHelm())
                .map(HelmArgument::toString)
                .containsExactly("--kube-insecure-skip-tls-verify=false", "--debug=true");
    }

    private static Arguments parse(String line, Map<String, String> environment) {
        return Parser.parse(Command.UPGRADE, List.of(line.split(" ")), environment);
    }
}
