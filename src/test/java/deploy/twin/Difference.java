package deploy.twin;

import deploy.twin.HistoryStep.Editor;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;
import java.util.TreeSet;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.node.MissingNode;

/** A field whose value differs between the namespaces. An empty pointer means that only one has the object. */
record Difference(String object, String pointer, JsonNode helm, JsonNode deploy) {
    static List<Difference> between(NamespaceState helm, NamespaceState deploy) {
        List<Difference> found = new ArrayList<>();
        for (String id : union(helm.objects().keySet(), deploy.objects().keySet())) {
            Difference whole = new Difference(id, "", object(helm, id), object(deploy, id));
            if (helm.has(id) && deploy.has(id)) {
                whole.collect(found);
            } else {
                found.add(whole);
            }
        }
        return found;
    }

    static boolean isBy(Editor editor, JsonNode value) {
        return value.toString().contains(editor.word);
    }

    boolean isWholeObject() {
        return pointer.isEmpty();
    }

    private void collect(List<Difference> found) {
        if (!helm.isObject() && !deploy.isObject()) {
            if (!helm.equals(deploy)) {
                found.add(this);
            }
            return;
        }
        boolean keyedList = Trees.KEYED_LISTS.contains(pointer.substring(pointer.lastIndexOf('/') + 1));
        if (keyedList && !sharedItems(helm, deploy).equals(sharedItems(deploy, helm))) {
            found.add(new Difference(object, pointer + " (order)", helm, deploy));
        }
        for (String key : union(helm.propertyNames(), deploy.propertyNames())) {
            Difference child =
                    new Difference(object, pointer + "/" + key.replace("/", "~1"), helm.path(key), deploy.path(key));
            if (keyedList && helm.has(key) != deploy.has(key)) {
                found.add(child);
            } else {
                child.collect(found);
            }
        }
    }

    /** In the first list's order. Where an editor's item stands among the chart's is not compared. */
    private static List<String> sharedItems(JsonNode list, JsonNode other) {
        return list.propertyNames().stream()
                .filter(name -> other.has(name) && !isEdited(list.get(name)) && !isEdited(other.get(name)))
                .toList();
    }

    static boolean isEdited(JsonNode value) {
        return isBy(Editor.PERSON, value) || isBy(Editor.CONTROLLER, value);
    }

    private static JsonNode object(NamespaceState snapshot, String id) {
        return snapshot.has(id) ? snapshot.objects().get(id) : MissingNode.getInstance();
    }

    private static Set<String> union(Iterable<String> one, Iterable<String> other) {
        Set<String> all = new TreeSet<>();
        one.forEach(all::add);
        other.forEach(all::add);
        return all;
    }

    @Override
    public String toString() {
        return isWholeObject()
                ? object + " exists only under " + (helm.isMissingNode() ? "deploy" : "Helm")
                : object + ":" + pointer + " is " + show(helm) + " under Helm, " + show(deploy) + " under deploy";
    }

    private static String show(JsonNode value) {
        return value.isMissingNode() ? "absent" : value.toString();
    }
}
