package deploy.release;

import java.util.function.UnaryOperator;

/** The record of a revision, as far as its hooks' runs are written to it. */
public interface HookRecord {
    /** As it was last read or stored. */
    Revision revision();

    Release release();

    /** It need not be stored before {@link #confirm}. */
    void amend(UnaryOperator<Release> change);

    /** Stores the amendments now. */
    void confirm();
}
