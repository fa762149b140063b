package deploy.action;

import static deploy.fake.ApiCall.writeOf;
import static deploy.fake.ChartObjects.configMap;
import static deploy.fake.ChartObjects.crd;
import static deploy.fake.ChartObjects.custom;
import static deploy.fake.ChartObjects.deployment;
import static deploy.fake.ChartObjects.hook;
import static deploy.fake.ChartObjects.job;
import static deploy.fake.ChartObjects.merged;
import static deploy.fake.ChartObjects.object;
import static deploy.fake.ChartObjects.reading;
import static deploy.fake.ChartObjects.secret;
import static deploy.fake.FakeChart.chart;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import deploy.fake.ApiCall;
import deploy.fake.FakeChart;
import deploy.fake.FakeCluster;
import deploy.fake.FakeRun;
import deploy.fake.RequestFault;
import deploy.redact.PasswordForms;
import deploy.util.Json;
import deploy.util.Lists;
import deploy.yaml.Yaml;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Base64;
import java.util.List;
import java.util.Random;
import java.util.stream.Stream;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;
import tools.jackson.databind.node.ObjectNode;

/** A refusal that quotes a Secret's value is redacted, whichever command meets it. */
class RedactionTest {
    private static final String FIRST = "first-s3cr3t-value";
    private static final String SECOND = "second-s3cr3t-value";

    @RegisterExtension
    final FakeCluster cluster = new FakeCluster();

    @TempDir
    Path folder;

    @BeforeEach
    void installTwoRevisions() {
        cluster.upgrade(chartWith(FIRST)).succeeds();
        cluster.upgrade(chartWith(SECOND)).succeeds();
    }

    @ParameterizedTest
    @CsvSource({
        "install other repo/chart --take-ownership, " + FIRST,
        "upgrade r repo/chart, " + FIRST,
        "upgrade r repo/chart --atomic --diff, " + SECOND,
        "upgrade r repo/chart --dry-run=server, " + FIRST,
        "rollback r 1, " + FIRST,
        "rollback r 1, " + SECOND,
        "uninstall r, " + SECOND
    })
    void inOutputAndReports(String command, String quoted) throws IOException {
        refuseQuoting(quoted);
        Path report = folder.resolve("report.json");
        Path junit = folder.resolve("junit.xml");
        String[] words = Stream.concat(
                        Stream.of(command.split(" ")), Stream.of("--debug", "--report=" + report, "--junit=" + junit))
                .toArray(String[]::new);

        FakeRun run = cluster.run(chartWith(FIRST), words).fails().says("found the value");

        assertRedacted(run.stdout() + run.stderr() + Files.readString(report) + Files.readString(junit));
    }

    @ParameterizedTest
    @ValueSource(strings = {"table", "json", "markdown"})
    void inAPlan(String format) {
        FakeRun changed = cluster.plan(chartWith(FIRST), "--output=" + format).succeeds();
        refuseQuoting(FIRST);
        FakeRun refused = cluster.plan(chartWith(FIRST), "--output=" + format).fails();

        assertThat(changed.stdout()).contains("password");
        assertThat(refused.stdout() + refused.stderr()).contains("found the value");
        assertRedacted(changed.toString() + refused);
    }

    @Test
    void inWait() {
        cluster.edit(
                "Widget/w",
                "operator",
                "status: {conditions: [{type: Stalled, status: 'True', message: found the value %s}]}"
                        .formatted(SECOND));

        FakeRun run = cluster.run(chart(), "wait", FakeCluster.RELEASE, "--failure-grace=0s", "--timeout=1s");

        assertRedacted(run.fails().says("found the value").toString());
    }

    @Test
    void inTheRecordsDescription() {
        cluster.once(writeOf("Secret/s"), RequestFault.refuse("found the value " + FIRST));

        cluster.upgrade(chartWith(FIRST)).fails();

        assertThat(Json.text(cluster.record(3), "/info/description"))
                .contains("found the value")
                .doesNotContain(FIRST);
    }

    @Test
    void inALogThatHasASecretWhichIsNotTheReleases() throws IOException {
        Path policy = Files.writeString(
                folder.resolve("policy.yaml"), "resources: [{kind: Secret, name: existing, unmask: database}]");

        FakeRun run = runHookThatLogsAnExistingSecret("--policy=" + policy).says("connecting to orders with ***");

        assertThat(run.stderr()).doesNotContain("their-password", "matches no object");
    }

    @Test
    void aLogIsWithheldIfItsSecretsCannotBeRead() {
        cluster.always(call -> call.ref().equals("Secret/existing"), RequestFault.forbid());

        assertThat(runHookThatLogsAnExistingSecret().says("is not shown").stderr())
                .doesNotContain("connecting");
    }

    @Test
    void hiddenLogsAreNotEvenRead() {
        assertThat(runHookThatLogsAnExistingSecret("--hide-logs").requests()).noneMatch(ApiCall::isLog);
    }

    @Test
    void inAPlanOfAValueThatIsNamedLikeAPassword() {
        cluster.upgrade(chart(object("v1", "ConfigMap", "c", "data: {API_TOKEN: old-token, level: info}")))
                .succeeds();

        String plan = cluster.plan(chart(object("v1", "ConfigMap", "c", "data: {API_TOKEN: new-token, level: debug}")))
                .succeeds()
                .stdout();

        assertThat(plan).contains("data.API_TOKEN", "+ ***", "+ debug").doesNotContain("old-token", "new-token");
    }

    @Test
    void inALogThatHasALiteralPassword() {
        String literal = merged(
                job("migrate", "slow"),
                "spec: {template: {spec: {containers: [{name: main, image: slow, env: [{name: DB_PASSWORD, value: s3cr3t-literal}]}]}}}");
        cluster.always(ApiCall::isLog, RequestFault.answer("login failed with s3cr3t-literal\n"));

        cluster.upgrade(chart(hook("pre-upgrade", literal)), "--timeout=1s")
                .fails()
                .says("login failed with ***");
    }

    @Test
    void ofAnEarlierRevisionsHook() {
        cluster.upgrade(chart(hook("pre-upgrade", secret("once", "hooks-own-value"))))
                .succeeds();
        refuseQuoting("hooks-own-value");

        cluster.upgrade(chartWith(FIRST)).fails().says("found the value ***");
    }

    @Test
    void ofAValueThatATemplateLookedUp() {
        cluster.create(secret("outside", "looked-up-one"));
        FakeChart first = chart(configMap("c", "looked-up-one")).lookingUp("outside");
        assertThat(cluster.plan(first).succeeds().toString())
                .contains("value: '***'")
                .doesNotContain("looked-up", "round_trippers");
        cluster.upgrade(first).succeeds();

        FakeChart withoutLookup = chart(configMap("c", "plain"));
        assertThat(cluster.plan(withoutLookup).succeeds().stdout()).contains("- ***", "+ plain");
        cluster.upgrade(withoutLookup).succeeds();
        cluster.rollback("3", "--diff").succeeds().says("+ ***");

        cluster.edit("Secret/outside", "vault", "stringData: {password: looked-up-two}");
        FakeRun rotated = cluster.plan(chart(configMap("c", "looked-up-two")).lookingUp("outside"))
                .succeeds();
        assertThat(rotated.toString()).contains("- ***", "+ ***").doesNotContain("looked-up");
    }

    @Test
    void inHelmsErrorOfWhatWasSupplied() throws IOException {
        Path values = Files.writeString(
                folder.resolve("values.yaml"), "\uFEFFdb:\r\n  password: from-a-file\r\n  name: orders\r\n");
        FakeChart failing = chart(release -> {
            throw new IllegalStateException("bad: from-a-file, from-a-flag, orders");
        });

        cluster.upgrade(failing, "-f", values.toString(), "--set", "a=b,smtp.pw=from-a-flag")
                .fails()
                .says("bad: ***, ***, orders");
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            --set         | a=b,db.password=sword\\,fish,c=d | ''
            --set         | db.passwords={other,sword,fish}  | ''
            --set-literal | db.password=sword,fish           | ''
            --set-file    | a=FILE,db.password=FILE          | sword,fish
            --values      | FILE                             | 'db: {passwords: [sword, fish]}'
            --values      | FILE                             | '{a: &pw "sword,fish", password: *pw}'
            """)
    void inHelmsErrorHoweverThePasswordWasSupplied(String flag, String value, String content) throws IOException {
        Path file = Files.writeString(folder.resolve("supplied"), content);
        FakeChart failing = chart(release -> {
            throw new IllegalStateException("bad: sword,fish.");
        });

        FakeRun run = cluster.upgrade(failing, flag, value.replace("FILE", file.toString()));

        assertThat(run.fails().says("bad: ***").stderr()).doesNotContain("sword,", "fish");
    }

    @Test
    void anUnmaskEntryThatMatchesNothingGetsAWarning() throws IOException {
        Path policy = Files.writeString(
                folder.resolve("policy.yaml"),
                "resources: [{kind: Secret, name: s, unmask: [password, hots]}, {name: typo, unmask: password}]");

        FakeRun run = cluster.plan(chartWith(FIRST), "--policy=" + policy).succeeds();

        assertThat(run.stderr().lines().filter(line -> line.contains("matches nothing")))
                .satisfiesExactly(
                        key -> assertThat(key).contains("\"hots\""),
                        name -> assertThat(name).contains("typo"));
    }

    /** A failed atomic upgrade whose hook prints passwords from its Secret, and whose chart copies them into a ConfigMap. */
    @ParameterizedTest
    @ValueSource(longs = {1, 2, 3, 4, 5, 6})
    void noPlantedPasswordIsInAnyOutputOrReport(long seed) throws IOException {
        Random random = new Random(seed);
        ObjectNode secret = Json.object().put("apiVersion", "v1").put("kind", "Secret");
        secret.putObject("metadata").put("name", "login");
        List<String> printed = new ArrayList<>();
        for (PasswordForms.Holder holder : PasswordForms.HOLDERS) {
            String password = holder.randomPassword(random);
            secret.withObjectProperty("data").put("key" + printed.size(), PasswordForms.base64(holder.with(password)));
            printed.add(PasswordForms.ENCODINGS
                    .get(random.nextInt(PasswordForms.ENCODINGS.size()))
                    .apply(password));
        }
        ObjectNode copy = Json.object().put("apiVersion", "v1").put("kind", "ConfigMap");
        copy.putObject("metadata").put("name", "copy");

        copy.putObject("data").put("file", String.join("\n", printed));
        FakeChart next = chart(
                Yaml.write(secret),
                Yaml.write(copy),
                hook("post-upgrade", reading("login", "key0", job("migrate", "slow"))));
        try (FakeCluster own = new FakeCluster()) {
            own.upgrade(chart(deployment("web", "v1"))).succeeds();
            own.always(ApiCall::isLog, RequestFault.answer("begin\n" + String.join("\n", printed) + "\n"));
            List<String> outputs = new ArrayList<>(Lists.map(
                    List.of("table", "json", "markdown"),
                    format -> own.plan(next, "-o", format).succeeds().toString()));
            outputs.add(own.upgrade(
                            next,
                            "--atomic",
                            "--timeout=1s",
                            "--diff",
                            "--debug",
                            "--report=" + folder.resolve("a"),
                            "--junit=" + folder.resolve("b"))
                    .fails()
                    .says("| ***")
                    .toString());
            outputs.addAll(List.of(
                    Files.readString(folder.resolve("a")),
                    Files.readString(folder.resolve("b")),
                    Json.text(own.record(2), "/info/description")));

            assertThat(outputs)
                    .allSatisfy(output ->
                            assertThat(output).doesNotContain(Lists.map(printed, text -> text.substring(0, 8))));
        }
    }

    /** The hook runs until the run has had the chance to show its log. */
    private FakeRun runHookThatLogsAnExistingSecret(String... flags) {
        cluster.create(merged(secret("existing", "their-password"), "stringData: {database: orders}"));
        cluster.always(ApiCall::isLog, RequestFault.answer("connecting to orders with their-password\n"));
        String[] all =
                Stream.concat(Stream.of(flags), Stream.of("--timeout=1s")).toArray(String[]::new);
        return cluster.upgrade(chart(hook("pre-upgrade", reading("existing", "password", job("migrate", "slow")))), all)
                .fails();
    }

    private void refuseQuoting(String value) {
        cluster.always(
                call -> call.ref().equals("Secret/s") && !call.verb().equals("get"),
                RequestFault.refuse("found the value " + value + ", encoded as " + base64(value)));
    }

    private static void assertRedacted(String text) {
        assertThat(text).doesNotContain(FIRST, SECOND, base64(FIRST), base64(SECOND));
    }

    private static FakeChart chartWith(String password) {
        return chart(secret("s", password), custom("Widget", "w")).withCrds(crd("Widget"));
    }

    private static String base64(String text) {
        return Base64.getEncoder().encodeToString(text.getBytes(UTF_8));
    }
}
