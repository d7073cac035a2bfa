package desk

import (
	"context"
	"maps"

	"github.com/redrain/redrain/poi"
)

// TaskChoices are the places that a task can name.
type TaskChoices struct {
	Sets []poi.Set
	// Districts holds names by id. One that only a set's own column names has none.
	Districts map[string]string
}

// TaskChoices lists the sets, the districts with a boundary, and those that one set has points in.
func (d *Desk) TaskChoices(ctx context.Context, actor Actor, set string) (choices TaskChoices, err error) {
	if err := actor.require(view); err != nil {
		return choices, err
	}
	if choices.Sets, err = d.places.Sets(ctx); err != nil {
		return choices, err
	}
	choices.Districts = map[string]string{}
	for _, known := range choices.Sets {
		if known.ID != set {
			continue
		}
		census, err := d.places.Census(ctx, set)
		if err != nil {
			return choices, err
		}
		for id := range census {
			choices.Districts[id] = ""
		}
	}
	delete(choices.Districts, "")
	names, err := d.places.DistrictNames(ctx)
	maps.Copy(choices.Districts, names)
	return choices, err
}
