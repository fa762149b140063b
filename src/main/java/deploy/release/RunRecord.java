package deploy.release;

import java.util.function.UnaryOperator;

/** The record of a revision, as far as the executor writes its progress to it. */
public interface RunRecord {
    /** As it was last read or stored. */
    Revision revision();

    Release release();

    /** It need not be stored before {@link #confirm}. */
    void amend(UnaryOperator<Release> change);

    /** Stores the amendments now. */
    void confirm();

    /** Stores a replacement before its first write. */
    void begin(Replacement replacement);

    /** Removes a replacement that needs no further write. */
    void end(Replacement replacement);
}
