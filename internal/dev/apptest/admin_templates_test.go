package apptest_test

import (
	"encoding/csv"
	"encoding/json"
	"fmt"
	"maps"
	"os"
	"regexp"
	"slices"
	"strings"
	"sync"
	"testing"

	"github.com/golang-jwt/jwt/v5"

	"github.com/redrain/redrain/admin"
	"github.com/redrain/redrain/config"
	"github.com/redrain/redrain/internal/app/node"
	"github.com/redrain/redrain/internal/dev/apptest"
)

// organiser works through the admin API, and plays as a guest.
type organiser struct {
	*example
	api *apptest.Client
}

func newOrganiser(t *testing.T, n *apptest.Node) organiser {
	n.ImportPOIs("shops", apptest.Shops)
	return organiser{&example{Node: n, t: t}, n.Admin(admin.Grant{Name: "mei", Role: admin.Operator})}
}

func (o organiser) fill(template string, changes map[string]any) apptest.Answer {
	answers := map[string]any{"name": "Spring", "set": "shops", "first_day": "2027-02-01", "last_day": "2027-02-02", "time_zone": "Asia/Shanghai", "reward": "Tea", "rewards": 2}
	maps.Copy(answers, changes)
	body, err := json.Marshal(answers)
	apptest.Must(o.t, err)
	return o.api.Post("/admin/api/templates/"+template+"/drafts", string(body))
}

func (o organiser) publish(draft string) apptest.Answer {
	review := o.api.Get("/admin/api/drafts/"+draft+"/review").Want(200, `{}`)
	done := o.api.Post("/admin/api/drafts/"+draft+"/publish", `{"digest":"`+review.Text("digest")+`"}`).Want(200, `{"published":true}`)
	o.campaign = done.Text("campaign")
	o.Refresh()
	return done
}

func (o organiser) try(draft string) string {
	o.campaign = o.api.Post("/admin/api/drafts/"+draft+"/test", "").Want(200, `{"outdated":false}`).Text("campaign")
	o.Refresh()
	return o.campaign
}

// scans returns what a draw needs for each of a task's posters.
func (o organiser) scans(task string) (proofs []string) {
	rows, err := csv.NewReader(strings.NewReader(o.api.Get("/admin/api/campaigns/" + o.campaign + "/posters/file?task=" + task).Body)).ReadAll()
	apptest.Must(o.t, err)
	for _, row := range rows[1:] {
		proofs = append(proofs, fmt.Sprintf(`,"poi":%q,"code":%q`, row[0], row[2]))
	}
	return proofs
}

func asGuest(name string) string {
	// Signing with HMAC cannot fail.
	signed, _ := jwt.NewWithClaims(jwt.SigningMethodHS256, jwt.MapClaims{"sub": name, "exp": 4102444800, "redrain_guest": true}).SignedString([]byte(apptest.Secret))
	return "Authorization: Bearer " + signed
}

const atShopA = `,"poi":"a","lat":31.1774276,"lng":121.5272106`

func TestTheStampRallyTemplateFillsACardOverTwoDays(t *testing.T) {
	t.Parallel()
	o := newOrganiser(t, apptest.Start(t, node.Settings{}))
	o.publish(o.fill("stamp-rally", nil).Want(200, `{}`).Text("id"))
	ann, scans := asGuest("ann"), o.scans("stamps")
	o.expect("stamp", ann, "stamps", scans[0])
	o.expect("stamp", ann, "stamps", scans[1])
	o.SetTime("2027-02-02T23:59:00+08:00")
	o.expect("already_tried", ann, "stamps", scans[0])
	o.expect("missing_items", ann, "reward", "")
	o.expect("stamp", ann, "stamps", scans[2])
	code := o.Post("/v1/draws", `{"campaign":"`+o.campaign+`","task":"reward"}`, ann, o.key()).Want(200, `{"award":{"prize":"reward"}}`).Text("award.code")
	o.expect("already_tried", ann, "reward", "")
	o.Admin(admin.Grant{Name: "carl", Role: admin.Clerk, Merchant: "desk"}).Post("/admin/api/coupons/redeem", `{"code":"`+code+`"}`).Want(200, `{}`)
}

func TestTheRainTemplateStaysWithinItsCashAndGivesGuestsCoins(t *testing.T) {
	t.Parallel()
	o := newOrganiser(t, apptest.Start(t, node.Settings{}))
	o.SetTime("2027-02-01T12:10:00+08:00")
	// Three points and 16 rounds make 48 packets, of 2.08 each.
	cash := map[string]any{"cash": "100", "currency": "EUR", "collect": 1}
	o.api.Get("/admin/api/drafts/"+o.fill("rain", cash).Text("id")+"/review").Want(200, `{"worst_case":{"cash":9984}}`)
	o.ImportDistricts(apptest.Districts)
	done := o.publish(o.fill("rain", cash).Text("id")).Want(200, `{"worst_case":{"cash":9984}}`)
	// 100 packets a round: one for each district, and 98 by their points.
	o.fill("rain", map[string]any{"cash_each": "5"}).Refused(400, "invalid_request", "cash is needed")
	large := o.fill("rain", map[string]any{"cash": "8000", "cash_each": "5", "currency": "EUR"}).Text("id")
	o.api.Get("/admin/api/drafts/"+large+"/review").Want(200, `{"worst_case":{"cash":799920}}`)
	if file := o.api.Get("/admin/api/drafts/" + large).Text("file"); !regexp.MustCompile(`(?s)2\.52.*10\.09.*01001"?: ?33.*east"?: ?66`).MatchString(file) {
		t.Errorf("the draft is\n%s", file)
	}
	if !strings.Contains(done.Body, "guests cannot win the cash") {
		t.Errorf("no warning: %s", done.Body)
	}
	o.Get("/v1/districts").Want(200, `{"districts":[{"id":"01001","remaining":31},{"id":"east","remaining":31}]}`)
	for i := range 20 {
		o.expect("coin", asGuest(fmt.Sprint("guest", i)), "rain", atShopA)
	}
	o.expect("reward", asGuest("guest0"), "reward", "")

	file, err := os.ReadFile("../../../docs/examples/red-rain.yaml")
	apptest.Must(t, err)
	manual, err := config.Parse(file)
	apptest.Must(t, err)
	published, err := o.Stores().Desk.Terms(t.Context(), apptest.Owner(), admin.Ref{ID: o.campaign})
	apptest.Must(t, err)
	if got := published.Campaign.Rounds; len(got) != 8 || fmt.Sprint(got) != fmt.Sprint(manual.Rounds) {
		t.Errorf("the rounds are %v, and the manual's %v", got, manual.Rounds)
	}
}

func TestEveryTemplateIsPublishableAndWhollyInChinese(t *testing.T) {
	t.Parallel()
	o := newOrganiser(t, apptest.Start(t, node.Settings{}))
	const awkward = `“春” #1: {节} \ "😀"`
	english := regexp.MustCompile(`(name|description|instructions): "?[A-Za-z]`)
	o.api.Get("/admin/api/templates?language=zh").Want(200, `{"templates":[{"id":"stamp-rally","name":"集章打卡"},{"id":"rain","name":"红包雨"},{"id":"cards","name":"集卡兑奖"}]}`)
	for template, answers := range map[string]map[string]any{"stamp-rally": {}, "rain": {"cash": "50", "currency": "CNY"}, "cards": {}} {
		maps.Copy(answers, map[string]any{"language": "zh", "name": awkward, "reward": awkward, "key": "k"})
		draft := o.fill(template, answers).Want(200, fmt.Sprintf(`{"name":%q}`, awkward)).Text("id")
		o.fill(template, answers).Want(200, `{"id":"`+draft+`"}`)
		if file := o.api.Get("/admin/api/drafts/"+draft).Want(200, `{"problems":[]}`).Text("file"); english.MatchString(file) {
			t.Errorf("%s has English:\n%s", template, file)
		}
		if done := o.publish(draft); template == "cards" {
			if got := o.draw(asGuest("ann"), "cards", atShopA); !slices.Contains([]string{"luck", "health", "joy", "peace", "wealth"}, got) || strings.Count(done.Body, `"message"`) != 1 {
				t.Errorf("a draw gave %s, after %s", got, done.Body)
			}
		}
	}
}

func TestATemplateNamesTheAnswerAtFault(t *testing.T) {
	t.Parallel()
	o := newOrganiser(t, apptest.Start(t, node.Settings{}))
	for _, bad := range []struct {
		template, field string
		value           any
	}{
		{"cards", "name", " "}, {"cards", "name", "a\nb"}, {"cards", "reward", strings.Repeat("长", 201)}, {"cards", "set", "none"}, {"cards", "rewards", 0},
		{"cards", "collect", 3}, {"cards", "time_zone", "Local"}, {"cards", "first_day", "1.2.2027"}, {"cards", "last_day", "2027-01-31"}, {"cards", "last_day", "9999-01-01"},
		{"cards", "language", "fr"}, {"stamp-rally", "collect", 4}, {"stamp-rally", "collect", -1}, {"stamp-rally", "cash", "5"},
	} {
		o.fill(bad.template, map[string]any{bad.field: bad.value}).Refused(400, "invalid_request", bad.field)
	}
	o.fill("rain", map[string]any{"cash": "0.15", "currency": "EUR"}).Refused(400, "invalid_request", "at least 0.16 EUR")
	o.fill("rain", map[string]any{"cash": "much", "currency": "EUR"}).Want(400, `{"field":"cash"}`)
	o.fill("rain", map[string]any{"cash": "5", "currency": "gold"}).Want(400, `{"field":"currency"}`)
	o.fill("rain", map[string]any{"cash": "5"}).Want(400, `{"field":"currency"}`)
	o.fill("common", nil).Refused(404, "not_found", "no template")
	o.api.Get("/admin/api/drafts").Want(200, `{"drafts":[]}`)
}

// nextMonth is closed in every way that a campaign can be, and has a partner's codes and cash.
const nextMonth = `{id: may, name: May, time_zone: Asia/Shanghai, announce: 2027-03-01, start: 2027-03-06, end: "2027-03-20 00:00", rounds: ["20:00-21:00"], days: [sat], currency: CNY,
prizes: [{id: tea, kind: coupon, codes: imported}, {id: cash, kind: cash, min: 1, max: 1}],
tasks: [{id: tea, pois: shops, claim: scan, start: 2027-03-13, drops: [{prize: tea, chance: 1, stock: 9, pace: even}]},
{id: cash, claim: anywhere, per: [round], drops: [{prize: cash, chance: 1, stock: 9, budget: 9}]}]}`

func TestADraftIsTriedAsATest(t *testing.T) {
	t.Parallel()
	apptest.EachDatabase(t, func(t *testing.T, n *apptest.Node) {
		o, ann := newOrganiser(t, n), apptest.Bearer("ann")
		draft := o.api.Post("/admin/api/drafts", fmt.Sprintf(`{"file":%q}`, nextMonth)).Text("id")
		var clicks sync.WaitGroup
		for range 2 {
			clicks.Go(func() {
				o.api.Post("/admin/api/drafts/"+draft+"/test", "").Want(200, `{"campaign":"may--test1","url":"/play?campaign=may--test1"}`)
			})
		}
		clicks.Wait()
		o.try(draft)
		o.api.Get("/admin/api/drafts/"+draft).Want(200, fmt.Sprintf(`{"version":1,"file":%q}`, nextMonth))
		o.api.Get("/admin/api/campaigns").Want(200, `{"campaigns":[{"id":"may--test1","test":true}]}`)
		scans := o.scans("tea")
		o.expect("tea", ann, "tea", scans[0])
		o.Post("/v1/draws", `{"campaign":"may--test1","task":"cash"}`, ann, o.key()).Want(200, `{"award":{"test":true,"payout":"none"}}`)

		save := func(version int, edits ...string) {
			o.api.Post("/admin/api/drafts/"+draft, fmt.Sprintf(`{"version":%d,"file":%q}`, version, apptest.Edit(nextMonth, edits...))).Want(200, `{}`)
			o.api.Get("/admin/api/drafts/"+draft+"/review").Want(200, `{"test":{"outdated":true}}`)
		}
		save(1, "name: May", "name: March")
		o.SetTime("2027-02-02T09:00:00+08:00")
		o.try(draft)
		o.expect("tea", ann, "tea", scans[1]) // the same posters

		save(2, "Asia/Shanghai", "Asia/Tokyo") // which cannot change after a win
		o.try(draft)
		o.expect("tea", ann, "tea", o.scans("tea")[0])
		o.publish(draft).Want(200, `{"stopped_test":"may--test2"}`)
		o.api.Get("/admin/api/campaigns?archived=include").Want(200, `{"campaigns":[{"id":"may","paused":false},{"id":"may--test1","archived":true},{"id":"may--test2","archived":true}]}`)

		// A later edit is tried in the same copy, which outlasts a top-up, but not its draft.
		draft = o.api.Post("/admin/api/drafts", `{"from":"may"}`).Text("id")
		o.try(draft)
		const topUp = `{"task":"tea","prize":"tea","stock":1,`
		digest := o.api.Post("/admin/api/campaigns/may/top-up", topUp+`"dry_run":true}`).Text("digest")
		o.api.Post("/admin/api/campaigns/may/top-up", topUp+`"digest":"`+digest+`"}`).Want(200, `{"published":true}`)
		o.api.Get("/admin/api/campaigns/may--test2").Want(200, `{"paused":false}`)
		o.api.Post("/admin/api/drafts/"+draft+"/discard", `{"version":1}`).Want(200, `{}`)
		o.api.Get("/admin/api/campaigns/may--test2").Want(200, `{"paused":true}`)
	})
}

func TestATestCopyNeverTakesARealCampaignsID(t *testing.T) {
	t.Parallel()
	o := newOrganiser(t, apptest.Start(t, node.Settings{}))
	o.Apply(apptest.Edit(nextMonth, "id: may", "id: may--test1"))
	for id, want := range map[string]string{"may": "may--test2", strings.Repeat("x", 64): "--test1"} {
		file := apptest.Edit(nextMonth, "id: may", "id: "+id)
		if got := o.try(o.api.Post("/admin/api/drafts", fmt.Sprintf(`{"file":%q}`, file)).Text("id")); !strings.HasSuffix(got, want) {
			t.Errorf("the copy of %s is %s", id, got)
		}
		o.api.Post("/admin/api/campaigns", fmt.Sprintf(`{"file":%q}`, file)).Want(200, `{"stopped_test":"`+o.campaign+`"}`)
	}
	o.api.Get("/admin/api/campaigns/may--test1").Want(200, `{"revision":1,"paused":false}`)
}

func TestTheConsoleWarnsThatATestShowsWhatIsNotAnnounced(t *testing.T) {
	t.Parallel()
	o := newOrganiser(t, apptest.Start(t, node.Settings{}))
	session := browse(t, "GET", o.SignInLink(admin.Grant{Name: "bo", Role: admin.Operator}), "", nil).session()
	for announce, want := range map[string]bool{"announce: 2027-03-01,": true, "announce: 2027-01-01,": false, "announce: 2027-03-01, audience: [staff],": false} {
		draft := o.api.Post("/admin/api/drafts", fmt.Sprintf(`{"file":%q}`, apptest.Edit(nextMonth, "announce: 2027-03-01,", announce))).Text("id")
		page := browse(t, "GET", o.URL+"/admin/campaigns/drafts/"+draft+"/review", session, nil).body
		if !strings.Contains(page, `id="try"`) || strings.Contains(page, "test-discloses") != want {
			t.Errorf("with %s the warning should be there: %t\n%s", announce, want, page)
		}
	}
}

func TestOnlyACampaignWithGuestsIsWarnedOfThem(t *testing.T) {
	t.Parallel()
	o := newOrganiser(t, apptest.Start(t, node.Settings{}))
	for keys, want := range map[string]string{
		"":                                  "",
		"guests: true, audience: [member],": "no guest can play",
		"guests: true,":                     `quotas for each player are weak.*guests cannot draw task \\"cash`,
	} {
		review := o.api.Post("/admin/api/campaigns", fmt.Sprintf(`{"dry_run":true,"file":%q}`, apptest.Edit(nextMonth, "name: May,", "name: May, "+keys)))
		if want == "" {
			review.Want(200, `{"warnings":[]}`)
		} else if !regexp.MustCompile(want).MatchString(review.Body) {
			t.Errorf("with %s: %s", keys, review.Body)
		}
	}
}
