//go:build linux

package faults

import (
	"testing"

	"github.com/redrain/redrain/internal/dev/apptest"
	"github.com/redrain/redrain/internal/testrig"
)

var outages = map[string]func(*testrig.Proxy){"refuses": (*testrig.Proxy).Cut, "hangs": (*testrig.Proxy).Hang}

// eachOutage gives a test a serving site whose database it can take away.
func eachOutage(t *testing.T, test func(v *server, away, back func())) {
	t.Parallel()
	for name, outage := range outages {
		t.Run(name, func(t *testing.T) {
			line := testrig.NewProxy(t, testrig.MySQLURL(t))
			test(newSite(t, "REDRAIN_DB="+line.URL).open(campaign).serve(), func() { outage(line) }, line.Mend)
		})
	}
}

func (v *server) wantStaleMap() {
	v.site.Helper()
	v.await("the counts are stale", func() bool {
		v.Get("/readyz").Want(200, `{}`)
		if shown := v.edition(); shown != "Tea" {
			v.site.Fatalf("the map shows %q", shown)
		}
		return v.Get("/v1/district?"+apptest.NearA).Text("stale") == "true"
	})
}

func (v *server) wantRecovery() {
	v.site.Helper()
	v.await("the counts are fresh", func() bool { return v.Get("/v1/district?"+apptest.NearA).Text("stale") != "true" })
	v.site.run("import", "pois", v.site.write("shops.csv", apptest.Edit(apptest.Shops, "Tea", "Coffee")), "--set", "shops", "--datum", "wgs84")
	v.awaitEdition("Coffee")
	v.play()
	v.audit()
}

func TestTheDatabaseGoesAwayAndComesBack(t *testing.T) {
	eachOutage(t, func(v *server, away, back func()) {
		c := v.gatherCrowd()
		v.site.awaitMore("draws are answered", &c.answered, crowdSize+v.site.dice.Int64N(50))
		away()
		v.wantStaleMap()
		answered := c.answered.Load()
		v.site.awaitMore("draws get 503", &c.unavailable, 1)
		v.wantStaleMap()
		if more := c.answered.Load() - answered; more > crowdSize {
			v.site.Errorf("%d draws were answered without a database", more)
		}
		back()
		c.leave()
		v.wantRecovery()
	})
}

func TestAServerRestartsWhileTheDatabaseIsAway(t *testing.T) {
	eachOutage(t, func(v *server, away, back func()) {
		v.play()
		away()
		v.terminate()
		v.wantCleanExit()
		v = v.site.serve()
		v.wantStaleMap()
		v.Draw("ann", "key", apptest.DrawA).Refused(503, "unavailable", "")
		v.awaitLog("cannot open the stores")
		back()
		v.wantRecovery()
	})
}
