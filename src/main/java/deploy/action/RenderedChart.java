package deploy.action;

import deploy.helm.RenderException;
import deploy.helm.RenderInput;
import deploy.helm.Renderer;
import deploy.kube.RunContext;
import deploy.model.KubeObject;
import deploy.model.ObjectId;
import deploy.release.Release;
import deploy.util.Parallel;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.function.Function;
import java.util.function.Supplier;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** A chart that Helm renders now. The retry of a failed install may take several renders. */
public record RenderedChart(RunContext context, Renderer renderer, Upgrade.Options options) implements ReleaseSource {
    private static final Logger LOG = LoggerFactory.getLogger(RenderedChart.class);

    @Override
    public Release release(RenderInput input, Optional<InstallRetry> retry) {
        Release rendered = withGeneratedValues(retry, () -> {
            Release release = orAsInstall(input, retry, renderer::render);
            return retry.filter(each -> each.missesKeptObjects(release)).isPresent()
                    ? renderer.render(asInstall(input))
                    : release;
        });
        String firstDeployed = input.previous()
                .map(previous -> previous.info("first_deployed"))
                .orElse("");
        Release fresh = rendered.asRevision(input.revision(), firstDeployed, context.now());
        return retry.map(each -> each.withInstallHooks(
                        fresh, () -> withGeneratedValues(retry, () -> renderer.render(asInstall(input)))))
                .orElse(fresh);
    }

    @Override
    public void startEarly(RenderInput input) {
        renderer.startEarly(input);
    }

    @Override
    public void discardEarly() {
        renderer.discardEarly();
    }

    private Release withGeneratedValues(Optional<InstallRetry> retry, Supplier<Release> render) {
        Release rendered = render.get();
        return retry.map(each -> new GeneratedValues(context, each).choose(rendered, render))
                .orElse(rendered);
    }

    private static <T> T orAsInstall(RenderInput input, Optional<InstallRetry> retry, Function<RenderInput, T> render) {
        try {
            return render.apply(input);
        } catch (RenderException failure) {
            if (input.installs() || retry.filter(InstallRetry::lacksObjects).isEmpty()) {
                throw failure;
            }
            return render.apply(asInstall(input));
        }
    }

    private static RenderInput asInstall(RenderInput input) {
        return new RenderInput(input.name(), input.revision(), true, input.previous());
    }

    @Override
    public Supplier<List<KubeObject>> crds(RenderInput input, Optional<InstallRetry> retry) {
        Supplier<List<KubeObject>> read = () -> readCrds(input, retry);
        return renderer.request().updatesDependencies() ? read : Parallel.start(read);
    }

    private List<KubeObject> readCrds(RenderInput input, Optional<InstallRetry> retry) {
        try {
            return options.skipCrds() ? List.of() : orAsInstall(input, retry, renderer::crds);
        } catch (RenderException e) {
            if (input.installs() || options.upgradeCrds()) {
                throw e;
            }
            LOG.debug("could not compare crds/ with the cluster: {}", e.getMessage());
            return List.of();
        }
    }

    @Override
    public Set<ObjectId> lookups() {
        return renderer.lookups();
    }

    @Override
    public boolean reusesValues() {
        return renderer.request().reusesValues();
    }

    @Override
    public boolean runsPostRenderer() {
        return renderer.request().postRenderer().isPresent();
    }

    @Override
    public String helmsDryRun(RenderInput input, boolean byUpgrade, boolean onServer) {
        return renderer.dryRun(input, byUpgrade, onServer);
    }
}
