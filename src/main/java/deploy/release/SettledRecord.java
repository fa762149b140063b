package deploy.release;

import deploy.kube.ApiException;
import deploy.report.Events;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.function.UnaryOperator;

/** A record that no run holds, to which tests are written as helm test writes them: without a lock, and with its status left. */
public final class SettledRecord implements RunRecord {
    private static final int MOST_TRIES = 5;

    private final ReleaseStore store;
    private final Events events;
    private final List<UnaryOperator<Release>> amendments = new ArrayList<>();
    private final Revision revision;
    private Release release;

    public SettledRecord(ReleaseStore store, Events events, Revision revision) {
        this.store = store;
        this.events = events;
        this.revision = revision;
        this.release = revision.release();
    }

    @Override
    public Revision revision() {
        return revision;
    }

    @Override
    public Release release() {
        return release;
    }

    @Override
    public void amend(UnaryOperator<Release> change) {
        amendments.add(change);
        release = change.apply(release);
    }

    /** The amendments go onto the record as it is now, since an upgrade may have superseded it. A failure only warns. */
    @Override
    public void confirm() {
        for (int tries = 1; !amendments.isEmpty(); tries++) {
            try {
                store.reread(release.revision()).filter(this::isOurs).ifPresent(this::write);
                amendments.clear();
            } catch (ApiException e) {
                if (!e.isConflict() || tries == MOST_TRIES) {
                    events.warn("could not record the tests: " + e.getMessage());
                    return;
                }
            }
        }
    }

    @Override
    public void begin(Replacement replacement) {
        throw new IllegalStateException("a replacement needs the release's lock");
    }

    @Override
    public void end(Replacement replacement) {
        throw new IllegalStateException("a replacement needs the release's lock");
    }

    /** After an uninstall, the same number may be another revision's. */
    private boolean isOurs(Revision now) {
        return !now.isHeld() && now.release().hasContentOf(release);
    }

    private void write(Revision now) {
        Release amended = now.release();
        for (UnaryOperator<Release> amendment : amendments) {
            amended = amendment.apply(amended);
        }
        Optional<Release> content = Optional.of(amended);
        store.update(store.revised(now, now.status(), content, json -> {}), content);
    }
}
