package deploy.release;

import deploy.model.KubeObject;
import deploy.model.Manifest;
import deploy.policy.Policy;
import deploy.policy.PolicyFile;
import deploy.util.DeployException;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** One stored record. Its content is fetched and decoded only when asked for, so a long history costs little. */
public final class Revision {
    public static final String HOLDER = "deploy/holder";
    public static final String HEARTBEAT = "deploy/heartbeat";
    public static final String NOTES = "deploy/notes";

    /** The holder of an unfinished uninstall that nobody is working on. */
    static final String NOBODY = "nobody";

    /** The label of a record that has leftovers. Helm keeps labels when it supersedes a record, and drops annotations. */
    public static final String HAS_LEFTOVERS = "deploy/leftovers";

    public static final Set<String> SYSTEM_LABELS =
            Set.of("name", "owner", "status", "version", "createdAt", "modifiedAt");

    /** The record is there, and its content makes no sense. */
    public static final class Unreadable extends DeployException {
        Unreadable(KubeObject stored, String why) {
            super("the release record " + stored.id() + " cannot be decoded: " + why);
        }
    }

    private final StorageDriver driver;
    private final KubeObject metadata;
    private final Supplier<KubeObject> fetch;
    private @Nullable KubeObject stored;
    private @Nullable Release release;
    private @Nullable List<KubeObject> declared;

    Revision(StorageDriver driver, KubeObject metadata, Supplier<KubeObject> fetch) {
        this.driver = driver;
        this.metadata = metadata;
        this.fetch = fetch;
    }

    Revision(StorageDriver driver, KubeObject stored, Release release) {
        this(driver, stored, () -> stored);
        this.release = release;
    }

    /** The number comes from the record's name, since the next record's name must not collide with it. */
    public int number() {
        String digits = metadata.name().substring(metadata.name().lastIndexOf(".v") + 2);
        return digits.matches("\\d{1,9}") ? Integer.parseInt(digits) : 0;
    }

    public ReleaseStatus status() {
        return ReleaseStatus.of(metadata.label("status"));
    }

    public RecoveryState recoveryState() {
        return RecoveryState.decode(metadata.annotation(NOTES));
    }

    /** This policy with the order and the ignored fields that were stored with the revision. */
    public Policy policyOver(Policy policy) {
        return recoveryState()
                .policy()
                .map(stored -> PolicyFile.parse(stored, "the policy stored with revision " + number()))
                .map(stored -> policy.with(policy.file().withStored(stored)))
                .orElse(policy);
    }

    public RunInfo runInfo() {
        return RunInfo.decode(metadata.annotation(RunInfo.ANNOTATION));
    }

    public Map<String, String> userLabels() {
        Map<String, String> labels = new LinkedHashMap<>(metadata.labels());
        labels.keySet().removeAll(SYSTEM_LABELS);
        labels.remove(HAS_LEFTOVERS);
        return labels;
    }

    /** Whether this revision retained an object or could not delete one. */
    public boolean hasLeftovers() {
        return !metadata.label(HAS_LEFTOVERS).isEmpty()
                || !recoveryState().leftovers().objects().isEmpty();
    }

    /** Whether a run may still be at work on it. */
    public boolean isHeld() {
        return status().isPending() || (status() == ReleaseStatus.UNINSTALLING && !holder().equals(NOBODY));
    }

    /** Helm marks a failed revision as superseded when it goes on from it, and then only Helm's description tells. */
    public boolean hasFailedOnce() {
        return status() != ReleaseStatus.DEPLOYED
                && releaseIfReadable()
                        .filter(found -> found.info("description")
                                .matches("(?s)(Release|Upgrade|Rollback) \"[^\"]+\" failed: .*"))
                        .isPresent();
    }

    /** Empty for Helm's own records. */
    public String holder() {
        return metadata.annotation(HOLDER);
    }

    public KubeObject metadata() {
        return metadata;
    }

    public synchronized KubeObject stored() {
        if (stored == null) {
            stored = fetch.get();
        }
        return stored;
    }

    public synchronized Release release() {
        if (release == null) {
            String encoded = driver.unwrap(stored(), "release");
            try {
                release = ReleaseCodec.decodeRelease(encoded);
            } catch (DeployException e) {
                throw new Unreadable(metadata, e.getMessage());
            }
        }
        return release;
    }

    public List<Adoption> adoptions() {
        return Adoption.decode(driver.unwrap(stored(), Adoption.DATA_KEY));
    }

    /** The replacements that this revision's run began and did not finish. */
    public List<Replacement> replacements() {
        return Replacement.decode(driver.unwrap(stored(), Replacement.DATA_KEY));
    }

    /** None for a damaged record. */
    public List<Hook> hooks() {
        return releaseIfReadable().map(Release::hooks).orElse(List.of());
    }

    /** A damaged hook cannot have run, and must not block the revision that mends it. */
    public List<KubeObject> hookObjects() {
        try {
            return releaseIfReadable().map(Release::hookObjects).orElse(List.of());
        } catch (DeployException damaged) {
            return List.of();
        }
    }

    public Optional<Release> releaseIfReadable() {
        try {
            return Optional.of(release());
        } catch (Unreadable e) {
            return Optional.empty();
        }
    }

    /** Every object that this revision may have left in the cluster. */
    public synchronized List<KubeObject> declared() {
        if (declared == null) {
            String manifest = release().manifest();
            try {
                List<KubeObject> objects =
                        new ArrayList<>(recoveryState().leftovers().objects());
                objects.addAll(Manifest.objects(manifest));
                declared = objects;
            } catch (DeployException e) {
                throw new Unreadable(metadata, e.getMessage());
            }
        }
        return declared;
    }
}
