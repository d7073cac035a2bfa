package campaigns

import (
	"regexp"
	"slices"
	"strings"

	"github.com/redrain/redrain/admin/internal/action"
	"github.com/redrain/redrain/config"
	"github.com/redrain/redrain/internal/message"
)

// Change is one setting that differs between two revisions. An empty Before or
// After says that it is absent there.
type Change struct {
	// Path leads to the setting by ids, as in "tasks.rain.drops.cash.stock".
	Path   string `json:"path"`
	Before string `json:"before"`
	After  string `json:"after"`
}

// Difference is a change as a review or a history shows it.
type Difference struct {
	Change
	// Was and Is are set where the values are sentences, which a page words.
	Was, Is message.Message `json:"-"`
}

func changesOf(differences []Difference) []Change {
	return action.DescribeAll(differences, func(d Difference) Change { return d.Change })
}

// differencesBetween lists nothing for a first revision, where before is nil.
func differencesBetween(before, after *config.Revision) []Difference {
	differences := []Difference{}
	if before == nil {
		return differences
	}
	index := map[string]int{}
	at := func(path string) *Difference {
		if _, ok := index[path]; !ok {
			index[path], differences = len(differences), append(differences, Difference{Change: Change{Path: path}})
		}
		return &differences[index[path]]
	}
	after.Campaign.Settings(func(path, value string) { at(path).After = spaced(value) })
	before.Campaign.Settings(func(path, value string) { at(path).Before = spaced(value) })
	differences = slices.DeleteFunc(differences, func(d Difference) bool { return d.Before == d.After })
	return append(differences, poolDifferences(before, after)...)
}

var jsonStringOrSeparator = regexp.MustCompile(`"(?:[^"\\]|\\.)*"|[,:]`)

// spaced puts a space after each separator of a map such as params, which a file has as compact JSON.
func spaced(value string) string {
	if !strings.HasPrefix(value, "{") {
		return value
	}
	return jsonStringOrSeparator.ReplaceAllStringFunc(value, func(token string) string {
		if token[0] == '"' {
			return token
		}
		return token + " "
	})
}

// poolDifferences shows districts that gain or lose pools, which an import can
// cause with no change to the file.
func poolDifferences(before, after *config.Revision) (differences []Difference) {
	for _, task := range after.Campaign.Tasks {
		if old, now := before.Districts[task.ID], after.Districts[task.ID]; !slices.Equal(old, now) {
			was, is := describeDistricts(old, now), describeDistricts(now, old)
			differences = append(differences, Difference{Change{"tasks." + task.ID + ".pools", was.Text, is.Text}, was, is})
		}
	}
	return differences
}

// describeDistricts counts sorted districts, and names a few that others lacks.
func describeDistricts(districts, others []string) message.Message {
	const named = 5
	if len(districts) == 0 {
		return message.Message{}
	}
	own := slices.DeleteFunc(slices.Clone(districts), func(id string) bool {
		_, shared := slices.BinarySearch(others, id)
		return shared
	})
	if len(own) > named {
		own = append(own[:named], "…")
	}
	if len(own) == 0 {
		return message.New("admin:districts", "districts: %d", len(districts))
	}
	return message.New("admin:districts_with", "districts: %d, with %s", len(districts), strings.Join(own, " "))
}
