package deploy.yaml;

import deploy.util.LimitedInput;

/** The size and depth limits of one manifest or file. An instance counts what its aliases expand to, across all its documents. */
final class YamlLimits {
    static final int MAX_SIZE = 64 << 20;

    /** Leaves room to wrap an object in others within Jackson's limit of 500. */
    static final int MAX_DEPTH = 256;

    static final int MAX_ALIASED_VALUES = 1_000_000;

    private long aliasedValues;
    private long aliasedSize;

    static void checkSize(int size, String source) {
        if (size > MAX_SIZE) {
            throw LimitedInput.tooLarge(MAX_SIZE, source);
        }
    }

    static void checkDepth(int depth) {
        if (depth > MAX_DEPTH) {
            throw new InvalidYamlException("nested deeper than the limit of " + MAX_DEPTH + " levels");
        }
    }

    void countAliased(int values, int size) {
        aliasedValues += values;
        aliasedSize += size;
        if (aliasedValues > MAX_ALIASED_VALUES || aliasedSize > MAX_SIZE) {
            throw new InvalidYamlException("aliases expand past the limit of " + MAX_ALIASED_VALUES + " values or "
                    + (MAX_SIZE >> 20) + " MiB");
        }
    }
}
