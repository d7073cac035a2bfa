package apptest_test

import (
	"encoding/csv"
	"fmt"
	"os"
	"strings"
	"testing"
	"time"

	"github.com/redrain/redrain/admin"
	"github.com/redrain/redrain/internal/app/node"
	"github.com/redrain/redrain/internal/dev/apptest"
	"github.com/redrain/redrain/lottery"
	"github.com/redrain/redrain/poi"
)

// example plays one of the manual's campaigns, unchanged, through the client API.
type example struct {
	*apptest.Node
	t        *testing.T
	campaign string
	// places holds the rows of its set's file, which start with id, name, lat and lng.
	places [][]string
	keys   int
}

func startExample(t *testing.T, n *apptest.Node, campaign, file string, set poi.ImportOptions) *example {
	read := func(name string) string {
		content, err := os.ReadFile("../../../docs/examples/" + name)
		apptest.Must(t, err)
		return string(content)
	}
	n.ImportDistricts(read("districts.geojson"))
	_, err := n.Stores().Places.ImportPOIs(t.Context(), strings.NewReader(read(set.Set+".csv")), set)
	apptest.Must(t, err)
	n.Apply(read(file))
	rows, err := csv.NewReader(strings.NewReader(read(set.Set + ".csv"))).ReadAll()
	apptest.Must(t, err)
	return &example{Node: n, t: t, campaign: campaign, places: rows[1:]}
}

func (e *example) at(berlin string) {
	zone, err := time.LoadLocation("Europe/Berlin")
	apptest.Must(e.t, err)
	moment, err := time.ParseInLocation(time.DateTime, berlin, zone)
	apptest.Must(e.t, err)
	e.SetTime(moment.Format(time.RFC3339))
	e.Refresh()
}

func (e *example) key() string {
	e.keys++
	return fmt.Sprint("Idempotency-Key: key", e.keys)
}

// draw returns the prize, "missed", or the refusal's code.
func (e *example) draw(bearer, task, proof string) string {
	answer := e.Post("/v1/draws", fmt.Sprintf(`{"campaign":%q,"task":%q%s}`, e.campaign, task, proof), bearer, e.key())
	switch {
	case answer.Status != 200:
		return answer.Text("code")
	case answer.Text("result") == "missed":
		return "missed"
	}
	return answer.Text("award.prize")
}

func (e *example) expect(want, bearer, task, proof string) {
	e.t.Helper()
	if got := e.draw(bearer, task, proof); got != want {
		e.t.Fatalf("%s%s at %s gave %s, want %s", task, proof, e.Now(), got, want)
	}
}

func standingAt(place []string) string {
	return fmt.Sprintf(`,"poi":%q,"lat":%s,"lng":%s`, place[0], place[2], place[3])
}

// end checks that the campaign is over, that its ledger is sound, and what one prize came to.
func (e *example) end(berlin, prize string, wins, spentMinor int64) {
	e.t.Helper()
	e.at(berlin)
	e.Get("/v1/campaigns").Want(200, `{"campaigns":[]}`)
	_, err := e.Stores().Ledger.Verify(e.t.Context(), func(fault lottery.Fault) { e.t.Errorf("verify: %+v", fault) })
	apptest.Must(e.t, err)
	stock, err := e.Stores().Ledger.Stock(e.t.Context(), e.campaign)
	apptest.Must(e.t, err)
	if used := stock.Usage[prize]; used.Issued != wins || used.SpentMinor != spentMinor {
		e.t.Errorf("%s came to %+v, want %d wins for %d", prize, used, wins, spentMinor)
	}
}

func TestTheNewYearExampleGivesAwayEveryGrandPrize(t *testing.T) {
	t.Parallel()
	e := startExample(t, apptest.Start(t, node.Settings{}), "new-year", "new-year.yaml", poi.ImportOptions{Set: "stores"})
	till := e.Admin(admin.Grant{Name: "till", Role: admin.Granter})
	e.at("2027-01-25 08:59:59")
	e.Get("/v1/campaigns").Want(200, `{"campaigns":[]}`)
	e.at("2027-02-01 09:00:00")
	e.expect("not_eligible", apptest.Bearer("ann"), "welcome", "")
	e.expect("ticket", apptest.Bearer("ann", "member"), "welcome", "")
	e.expect("already_tried", apptest.Bearer("ann", "member"), "welcome", "")
	e.expect("missing_items", apptest.Bearer("bob"), "wheel", standingAt(e.places[0]))

	// Each regular buys coffee in their own store until they can swap. A store has as many regulars as rare cards.
	for regular, store := range "00001111111111112222" {
		name := fmt.Sprint("regular", regular)
		bearer, day, rolls := apptest.Bearer(name), 1, 0
		e.at("2027-02-01 09:00:00")
		for e.draw(bearer, "swap", "") == "missing_items" {
			till.Post("/admin/api/grants", `{"user":"`+name+`","campaign":"new-year","task":"purchase"}`, e.key()).Want(200, `{"award":{"prize":"ticket"}}`)
			if rolls++; rolls%29 == 0 { // the swap counts among the day's 30 tries
				day++
				e.SetTime(fmt.Sprintf("2027-02-%02dT09:00:00+01:00", day))
			}
			e.draw(bearer, "wheel", standingAt(e.places[store-'0']))
		}
	}
	e.end("2027-02-15 00:00:00", "grand", 20, 100_000)
}

func TestTheStampRallyExampleEarnsOneBag(t *testing.T) {
	t.Parallel()
	e := startExample(t, apptest.Start(t, node.Settings{}), "rally", "stamp-rally.yaml", poi.ImportOptions{Set: "booths", Attributes: "clue"})
	code, err := e.Stores().Ledger.PointCodes(t.Context(), "rally", "booths")
	apptest.Must(t, err)
	ann := apptest.Bearer("ann")
	scan := func(place []string) string { return fmt.Sprintf(`,"poi":%q,"code":%q`, place[0], code(place[0])) }

	e.at("2027-05-02 17:00:00")
	e.Get("/v1/point?campaign=rally&task=booths&poi=b1").Want(200, `{"name":"Fountain","attributes":{"clue":"Where the water dances"}}`)
	e.expect("wrong_code", ann, "booths", fmt.Sprintf(`,"poi":"b2","code":%q`, code("b1")))
	for _, place := range e.places[:6] {
		e.expect("stamp", ann, "booths", scan(place))
	}
	e.expect("already_tried", ann, "booths", scan(e.places[0]))
	e.Post("/v1/draws", `{"campaign":"rally","task":"finish"}`, ann, e.key()).Want(409, `{"missing":[{"prize":"stamp","count":4}]}`)
	e.at("2027-05-03 12:00:00")
	e.expect("not_live", ann, "booths", scan(e.places[6]))

	e.at("2027-05-08 12:00:00")
	for _, place := range e.places[6:] {
		e.expect("stamp", ann, "booths", scan(place))
	}
	bag := e.Post("/v1/draws", `{"campaign":"rally","task":"finish"}`, ann, e.key()).Want(200, `{"award":{"prize":"bag","expires_at":"2027-05-10T10:00:00Z"}}`)
	e.Get("/v1/me/items", ann).Want(200, `{"items":[{"prize":"stamp","count":10}]}`)
	_, err = e.Stores().Ledger.Redeem(t.Context(), lottery.Till{Code: bag.Text("award.code"), Actor: "clerk"})
	apptest.Must(t, err)
	e.at("2027-05-09 12:00:00")
	e.expect("limit_reached", ann, "finish", "")
	e.end("2027-05-10 00:00:00", "bag", 1, 0)
}

func TestTheRainExamplePaysEveryRoundsBudgetExactly(t *testing.T) {
	t.Parallel()
	e := startExample(t, apptest.Start(t, node.Settings{}), "red-rain", "red-rain.yaml", poi.ImportOptions{Set: "stores"})
	for day := 1; day <= 5; day++ {
		for _, hour := range []int{11, 12, 13, 15, 17, 19, 20, 21} {
			e.at(fmt.Sprintf("2027-02-%02d %d:29:00", day, hour)) // the even pace has released all by then
			e.Get("/v1/districts").Want(200, `{"districts":[{"id":"east","remaining":54},{"id":"west","remaining":108}]}`)
			for store, packets := range []int{8, 4} { // the west has two points
				for won := 0; won < packets; {
					switch got := e.draw(apptest.Bearer(e.key()), "rain", standingAt(e.places[store])); got {
					case "cash":
						won++
					case "lantern", "missed":
					default:
						t.Fatalf("after %d packets at %s: %s", won, e.Now(), got)
					}
				}
			}
		}
	}
	e.end("2027-02-06 00:00:00", "cash", 40*12, 40*1800)
}
