package deploy.cli;

import deploy.helm.HelmArgument.Use;
import java.lang.annotation.ElementType;
import java.lang.annotation.Retention;
import java.lang.annotation.RetentionPolicy;
import java.lang.annotation.Target;

/** Marks a flag that is also passed, in its original order, to the Helm commands that accept it. */
@Retention(RetentionPolicy.RUNTIME)
@Target(ElementType.FIELD)
@interface PassedToHelm {
    Use value();
}
