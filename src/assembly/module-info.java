/** deploy and its libraries as one module, for jlink. */
open module deploy {
    requires java.logging;
    requires java.sql;
    requires java.xml;
    requires jdk.crypto.ec;
    requires jdk.unsupported;

    uses ch.qos.logback.classic.spi.Configurator;
    uses io.fabric8.kubernetes.api.model.KubernetesResource;
    uses io.fabric8.kubernetes.client.http.HttpClient.Factory;
    uses org.slf4j.spi.SLF4JServiceProvider;

    provides ch.qos.logback.classic.spi.Configurator with
            deploy.cli.LogbackConfigurator;
    provides io.fabric8.kubernetes.client.http.HttpClient.Factory with
            io.fabric8.kubernetes.client.okhttp.OkHttpClientFactory;
    provides org.slf4j.spi.SLF4JServiceProvider with
            ch.qos.logback.classic.spi.LogbackServiceProvider;
}
