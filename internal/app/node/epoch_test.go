package node_test

import (
	"testing"

	"github.com/redrain/redrain/internal/app/apptest"
	"github.com/redrain/redrain/internal/testrig"
)

// The second database stands for a restored one, whose next import takes the number of a lost one.
func TestANewEpochKeepsNothingThatWasBuiltBefore(t *testing.T) {
	builder := apptest.Start(t, member(testrig.MySQLURL(t))).OpenTown()
	builder.Stop()

	restored := apptest.Start(t, member(testrig.MySQLURL(t)))
	restored.ImportDistricts(apptest.Districts)
	restored.ImportPOIs("shops", "id,name,lat,lng\nnew,New,31.1774276,121.5272106\n")
	restored.Apply(apptest.Campaign)
	_, err := restored.Stores().Desk.StartEpoch(t.Context(), apptest.Owner())
	apptest.Must(t, err)

	builder.Settings.DatabaseURL = restored.Settings.DatabaseURL
	builder = apptest.Start(t, builder.Settings)
	builder.Stores()
	builder.Refresh()
	builder.Get("/v1/nearby?"+apptest.NearA).Want(200, `{"points":[{"poi":"new"}]}`)
}
