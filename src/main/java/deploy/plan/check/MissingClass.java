package deploy.plan.check;

import deploy.graph.Route;
import deploy.kube.ApiResource;
import deploy.kube.KubeClient;
import deploy.model.ObjectId;
import deploy.plan.fields.ObjectChange;
import java.util.Locale;
import java.util.Optional;

/** Warns of an Ingress or a Gateway that moves to a class that does not exist. */
record MissingClass(KubeClient client, PlannedState planned) {
    static boolean applies(ObjectChange change) {
        ObjectId id = change.id();
        boolean hasClass = id.is("Ingress")
                || (id.group().equals(Route.GATEWAY_API) && id.kind().equals("Gateway"));
        return hasClass
                && change.changes(field(id))
                && !change.after().text(field(id)).isEmpty();
    }

    private static String field(ObjectId id) {
        return id.is("Ingress") ? "/spec/ingressClassName" : "/spec/gatewayClassName";
    }

    Optional<CheckResult> check(ObjectChange change) {
        ObjectId id = change.id();
        String kind = id.kind() + "Class";
        ApiResource classes = new ApiResource(
                change.resource().apiVersion(), kind, kind.toLowerCase(Locale.ROOT) + "es", false, false);
        ObjectId wanted = new ObjectId(id.group(), kind, "", change.after().text(field(id)));
        boolean exists = planned.declared(wanted).isPresent()
                || (planned.leaving(wanted).isEmpty()
                        && client.get(classes, wanted).isPresent());
        String message = "it moves to " + wanted + ", which does not exist, so no controller may serve it";
        return exists ? Optional.empty() : Optional.of(new CheckResult(id, message, false));
    }
}
