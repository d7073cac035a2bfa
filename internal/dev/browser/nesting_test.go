package browser

import (
	"testing"

	"github.com/redrain/redrain/internal/dev/apptest"
)

func TestAnOperatorChangesBoundariesUnderALiveCampaign(t *testing.T) {
	t.Parallel()
	n, b := operatorInTown(t)
	n.Apply(apptest.Edit(apptest.Campaign, "prizes:", "currency: CNY\nprizes:", "kind: item", "kind: cash, min: 1, max: 1", "stock: 3", "stock: 3, budget: 3"))
	b.Open(n.URL + "/admin/places/upload?kind=districts")
	sendFile(t, b, "east.geojson", apptest.Box("east", 121.5, 31.178, 121.6, 31.3))
	b.See("#effects", "3 before, 2 after")
	b.See("#effects", "Taken off the map: 1")
	b.Survey("places-effects")
	confirmUpload(b)
	b.See("#effects", "has changed")

	n.ImportDistricts(apptest.City)
	b.Open(n.URL + "/admin/campaigns/spring")
	b.Follow(`.primary[name=from]`)
	b.Follow(`.tabs [href$="review"]`)
	b.See("#worst-cash", "24.00 CNY")
	b.See("#refresh", "up to 36.00 CNY")
	b.See(".notice.warn", "1 of the 3 places lie outside")
	b.Follow("#refresh_districts")
	b.See("#worst-cash", "36.00 CNY")
	b.Text(`history.back(), ""`)
	b.Until(`document.querySelector("#worst-cash")?.textContent.includes("24.00") && !document.querySelector("#refresh_districts").checked && document.readyState === "complete"`)
	b.Survey("draft-review-kept")
	b.Follow("#refresh_districts")
	b.Survey("draft-review-refreshed")
	b.Follow("#publish")
	b.See(".notice", "Version 2 is published")
	b.See("#worst-cash", "36.00 CNY")
	b.Open(n.URL + "/admin/dashboard?campaign=spring")
	b.Survey("dashboard-nested")
}
