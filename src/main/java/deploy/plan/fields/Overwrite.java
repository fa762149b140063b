package deploy.plan.fields;

/** A field that a write takes from another field manager. */
public record Overwrite(String path, String manager, boolean byPerson) {
    @Override
    public String toString() {
        return path + " (set by " + manager + ")";
    }
}
