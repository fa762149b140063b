package deploy.cli;

import java.lang.annotation.ElementType;
import java.lang.annotation.Retention;
import java.lang.annotation.RetentionPolicy;
import java.lang.annotation.Target;

/** The environment variable that stands in for a flag. A DEPLOY_* name marks the flag as deploy's own. */
@Retention(RetentionPolicy.RUNTIME)
@Target(ElementType.FIELD)
@interface Variable {
    String value();

    /** Whether the variable of a repeatable flag holds one value, which may have commas. */
    boolean isWhole() default false;
}
