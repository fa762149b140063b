package deploy.cli;

import deploy.helm.HelmArgument.Use;
import java.lang.annotation.ElementType;
import java.lang.annotation.Retention;
import java.lang.annotation.RetentionPolicy;
import java.lang.annotation.Target;

/** Helm gets this flag too, in its place among the others, in the calls that have a use for it. */
@Retention(RetentionPolicy.RUNTIME)
@Target(ElementType.FIELD)
@interface PassedToHelm {
    Use value();
}
