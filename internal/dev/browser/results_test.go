package browser

import (
	"fmt"
	"testing"

	"github.com/redrain/redrain/admin"
	"github.com/redrain/redrain/internal/app/node"
	"github.com/redrain/redrain/internal/dev/apptest"
	"github.com/redrain/redrain/internal/testrig"
	"github.com/redrain/redrain/internal/testrig/browser"
	"github.com/redrain/redrain/lottery"
)

func TestAnOrganiserFindsTheStoreThatDidBadly(t *testing.T) {
	t.Parallel()
	n, b := apptest.Start(t, node.Settings{}), browser.Start(t)
	b.Open(n.SignInLink(admin.Grant{Name: "vi", Role: admin.Viewer}))
	b.Follow(`nav a[href$="/results"]`)
	b.See(".empty", "Once a campaign is published")

	watchedTown(n)
	shops := "id,name,lat,lng\n"
	for i := range 30 {
		shops += fmt.Sprintf("s%d,Shop %[1]d <b>,%f,%f\n", i, 31.02+float64(i%12/4)/10+float64(i/12)*0.03, 121.03+float64(i%4)/10+float64(i/12)*0.02)
	}
	n.ImportPOIs("shops", shops)
	wins := playAnHour(t, n)
	won, err := n.Stores().Ledger.Draw(t.Context(), watchedDraw(n, "ann", "snow", 0, 0))
	apptest.Must(t, err)
	_, err = n.Stores().Ledger.Redeem(t.Context(), lottery.Till{Code: won.Award.Code, Actor: "till", Store: "shops/s20"})
	apptest.Must(t, err)

	b.Open(n.URL + "/admin/results")
	b.See("#total-wins", fmt.Sprint(wins+1))
	b.See("tbody tr", "Shop 0 <b>")
	b.Until(`document.querySelector("#results-map canvas")?.checkVisibility() === true`)
	b.Survey("results")
	b.Follow("[rel=next]")
	b.Until(`document.querySelectorAll("tbody tr").length === 5`)
	b.Follow("#sort-redeemed_here")
	b.See("tbody tr", "Shop 20")

	b.Fill("only", "idle", "q", " shop 29 ")
	const file = `fetch("/admin/results/file?" + new URLSearchParams(new FormData(document.querySelector("#filters"), document.querySelector("[value=csv]"))))`
	b.Until(`(window.asked ??= ` + file + `.then(answer => answer.text()).then(text => window.file = text)) && window.file?.trim().split("\n").length === 2`)
	b.Follow("#search")
	b.See("#results h2", "Places found: 1")
	b.Until(`document.querySelector("#results-map canvas")?.checkVisibility() === true`)
	b.ClickMiddle("#results-map canvas")
	b.See(".map-tip", "Shop 29 <b> · Redeemed here 0")

	b.Open(n.URL + "/admin/results?campaign=spring&by=district&sort=-amount&task=removed")
	b.Until(`document.querySelector("#results-map canvas")?.checkVisibility() === true`)
	b.Survey("results-districts")
	b.Follow(`tbody a[href*="district=d0"]`)
	b.See("#results h2", "Places found: 3")
	b.Fill("campaign", "autumn")
	b.Follow("#switch button")
	b.See("#total-visits", "0")
}

func TestAMapThatIsTouchedBeforeItsFirstFrameShowsItsPlaces(t *testing.T) {
	t.Parallel()
	n, b := apptest.Start(t, node.Settings{}), browser.Start(t)
	b.Open(n.SignInLink(admin.Grant{Name: "vi", Role: admin.Viewer}))
	b.Text(`Promise.all([import("/admin/static/map.js"), import("/admin/static/map-bounds.js")]).then(([{ MapView }, { keepFitted }]) => {
		const frame = document.body.appendChild(Object.assign(document.createElement("div"), { className: "map" }));
		window.map = new MapView(frame);
		keepFitted(map, frame, { south: 31, north: 31.2, west: 121, east: 121.2 });
		frame.dispatchEvent(new Event("pointerdown"));
	}); ""`)
	b.Until(`window.map?.middle.lng.toFixed(2) === "121.10" && map.zoom > 8`)
}

func TestTheDashboardSaysWhatPlayersMeet(t *testing.T) {
	t.Parallel()
	database := testrig.NewProxy(t, testrig.MySQLURL(t))
	n, b := apptest.Start(t, node.Settings{DatabaseURL: database.URL}), browser.Start(t)
	n.OpenTown("prizes:", "currency: CNY\nprizes:\n  - {id: cash, name: 现金红包, kind: cash, min: 2, max: 2}",
		"chance: 1, stock: 3}", "chance: 0.000001, stock: 1000}\n      - {prize: cash, chance: 0.999999, stock: 1, budget: 2}")
	n.Draw("ann", "k", apptest.DrawA).Want(200, `{"award":{"kind":"cash"}}`)
	_, err := n.Stores().Desk.SetOverload(t.Context(), apptest.Owner(), admin.OverloadStep{Step: "shed"})
	apptest.Must(t, err)

	b.Open(n.SignInLink(admin.Grant{Name: "olga", Role: admin.Operator}))
	b.See("#headline", "Refusing every draw")
	b.See("#obstacle", "Lift it on the Status page")
	b.See("#shortages", "现金红包 has run out in 1 of 2 districts. The next round brings more.")
	b.See("#districts .gone", "0 / 1")
	b.Until(`JSON.parse(document.querySelector("#districts").dataset.percents).east === 0`)
	b.Survey("dashboard-refusing")
	b.Follow(`#prize-choice a[href*="prize=card"]`)
	b.Until(`JSON.parse(document.querySelector("#districts").dataset.percents).east === 100 && !document.querySelector("#districts .gone")`)

	_, err = n.Stores().Desk.SetOverload(t.Context(), apptest.Owner(), admin.OverloadStep{Step: "auto"})
	apptest.Must(t, err)
	b.ExpectErrorPages()
	database.Cut()
	b.See("#headline", "Server in trouble")
	b.Until(`document.querySelector("#unavailable").checkVisibility()`)
	database.Mend()
	b.See("#headline", "Running")
	b.Until(`!document.querySelector("#unavailable").checkVisibility()`)
}
