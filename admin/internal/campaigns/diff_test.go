package campaigns

import (
	"slices"
	"testing"

	"github.com/redrain/redrain/config"
)

func TestADifferenceSpacesParamsAndLeavesTextAlone(t *testing.T) {
	before := &config.Campaign{Name: "Rain", Params: []byte(`{"a":1}`)}
	after := &config.Campaign{Name: "Rain", Params: []byte(`{"b":[1.50,{"c":"x:\",y\\"}],"a":null}`)}
	got := changesOf(differencesBetween(&config.Revision{Campaign: before}, &config.Revision{Campaign: after}))
	if want := []Change{{"params", `{"a": 1}`, `{"b": [1.50, {"c": "x:\",y\\"}], "a": null}`}}; !slices.Equal(got, want) {
		t.Errorf("got %q, want %q", got, want)
	}
}
