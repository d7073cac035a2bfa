package campaigns

import (
	"fmt"
	"slices"
	"strings"

	"github.com/goccy/go-yaml/ast"
	"github.com/goccy/go-yaml/parser"

	"github.com/redrain/redrain/config"
)

// Change is one setting that differs between two revisions. An empty Before or
// After says that it is absent there.
type Change struct {
	// Path leads to the setting by ids, as in "tasks.rain.drops.cash.stock".
	Path   string `json:"path"`
	Before string `json:"before"`
	After  string `json:"after"`
}

// changesBetween compares the revisions as files, so that it never misses a key.
func changesBetween(before, after *config.Revision) ([]Change, error) {
	changes := []Change{}
	if before == nil {
		return changes, nil
	}
	index := map[string]int{}
	at := func(path string) *Change {
		if _, ok := index[path]; !ok {
			index[path], changes = len(changes), append(changes, Change{Path: path})
		}
		return &changes[index[path]]
	}
	if err := eachSetting(after.Campaign, func(path, value string) { at(path).After = value }); err != nil {
		return nil, err
	}
	if err := eachSetting(before.Campaign, func(path, value string) { at(path).Before = value }); err != nil {
		return nil, err
	}
	changes = slices.DeleteFunc(changes, func(c Change) bool { return c.Before == c.After })
	return append(changes, poolChanges(before, after)...), nil
}

func eachSetting(campaign *config.Campaign, visit func(path, value string)) error {
	file, err := parser.ParseBytes(campaign.YAML(), 0)
	if err != nil {
		return err
	}
	walk("", file.Docs[0].Body, visit)
	return nil
}

func walk(path string, node ast.Node, visit func(path, value string)) {
	mapping, isMapping := node.(*ast.MappingNode)
	list, isList := node.(*ast.SequenceNode)
	switch {
	case strings.HasSuffix("."+path, ".params") && strings.Count(path, ".")%2 == 0:
		visit(path, strings.TrimSpace(node.String())) // the operator's own, of any shape
	case isMapping:
		for _, entry := range mapping.Values {
			walk(strings.TrimPrefix(path+"."+entry.Key.GetToken().Value, "."), entry.Value, visit)
		}
	case isList && len(list.Values) > 0 && idOf(list.Values[0]) != "":
		for _, item := range list.Values {
			walk(path+"."+idOf(item), item, visit)
		}
	default:
		visit(path, strings.TrimSpace(node.String()))
	}
}

// idOf returns the first value of a mapping, which in a tidy file names it.
func idOf(node ast.Node) string {
	if mapping, ok := node.(*ast.MappingNode); ok && len(mapping.Values) > 0 {
		return mapping.Values[0].Value.GetToken().Value
	}
	return ""
}

// poolChanges shows districts that gain or lose pools, which an import can
// cause with no change to the file.
func poolChanges(before, after *config.Revision) (changes []Change) {
	for _, task := range after.Campaign.Tasks {
		if was, is := before.Districts[task.ID], after.Districts[task.ID]; !slices.Equal(was, is) {
			changes = append(changes, Change{"tasks." + task.ID + ".pools", describeDistricts(was, is), describeDistricts(is, was)})
		}
	}
	return changes
}

// describeDistricts counts sorted districts, and names a few that others lacks.
func describeDistricts(districts, others []string) string {
	const named = 5
	if len(districts) == 0 {
		return ""
	}
	own := slices.DeleteFunc(slices.Clone(districts), func(id string) bool {
		_, shared := slices.BinarySearch(others, id)
		return shared
	})
	if len(own) > named {
		own = append(own[:named], "…")
	}
	if len(own) == 0 {
		return fmt.Sprintf("districts: %d", len(districts))
	}
	return fmt.Sprintf("districts: %d, with %s", len(districts), strings.Join(own, " "))
}
