package deploy.plan.fields;

/**
 * A field that a write takes from someone else.
 *
 * @param manager empty if the edit left no field manager
 */
public record Overwrite(String path, String manager, boolean byPerson) {
    @Override
    public String toString() {
        return path + (manager.isEmpty() ? " (changed or removed in the cluster)" : " (set by " + manager + ")");
    }
}
