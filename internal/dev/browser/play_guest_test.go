package browser

import (
	"fmt"
	"strings"
	"testing"

	"github.com/redrain/redrain/internal/app/node"
	"github.com/redrain/redrain/internal/dev/apptest"
	"github.com/redrain/redrain/poi"
)

const (
	longName = "上海市浦东新区陆家嘴金融贸易区世纪大道国际金融中心商场地下一层旗舰店"
	rally    = `{id: rally, name: "` + longName + `", time_zone: Asia/Shanghai, start: 2027-02-01 00:00, end: 2027-02-05 00:00, guests: true,
page: {colour: "#ffd400", organiser: Harbour Mall, contact: Desk 1, description: Collect three stamps., rules: "<i>One</i> each.\nNo staff."},
prizes: [{id: stamp, name: Stamp, kind: item}, {id: tote, name: Tote bag, kind: coupon, valid_for: 7d, instructions: Ask at desk 1.}],
tasks: [{id: booths, name: Booths, pois: booths, claim: scan, drops: [{prize: stamp, chance: 1, stock: 99}]},
  {id: finish, name: The reward, claim: anywhere, requires: {stamp: 2}, drops: [{prize: tote, chance: 1, stock: 9}]}]}`
)

// openRally returns what gives the link on a booth's poster.
func openRally(t *testing.T, n *apptest.Node, edits ...string) func(booth int) string {
	booths := "id,name,lat,lng,clue\nb0," + longName + ",31.1774,121.5272,二楼扶梯旁\n"
	for i := 1; i < 9; i++ {
		booths += fmt.Sprintf("b%d,Booth %d,31.17%d,121.527%d,Café floor %d\n", i, i, 74+i, i, i)
	}
	_, err := n.Stores().Places.ImportPOIs(t.Context(), strings.NewReader(booths), poi.ImportOptions{Set: "booths", Attributes: "clue"})
	apptest.Must(t, err)
	n.Apply(apptest.Edit(rally, edits...))
	n.Refresh()
	code, err := n.Stores().Ledger.PointCodes(t.Context(), "rally", "booths")
	apptest.Must(t, err)
	return func(booth int) string {
		return fmt.Sprintf("%s/play?campaign=rally&task=booths&poi=b%d&code=%s", n.URL, booth, code(fmt.Sprint("b", booth)))
	}
}

// scan opens a poster as a phone's camera does, in a tab that knows nothing of the others.
func (b playTab) scan(poster string) {
	b.Text(`try { sessionStorage.clear(); } catch {} ""`)
	b.Open(poster)
}

func (b playTab) stamp(poster string) {
	b.scan(poster)
	b.press("#open")
	b.Until(`packet.dataset.state == "won"`)
}

func (b playTab) player() string {
	b.Until(`document.getElementById("player-id").textContent`)
	return b.Text(`document.getElementById("player-id").textContent`)
}

func TestEveryViewOfARallyFitsEveryPhone(t *testing.T) {
	t.Parallel()
	n, b := apptest.Start(t, node.Settings{}), startPhone(t)
	poster := openRally(t, n)
	b.scan(poster(0) + "&lang=zh-Hans")
	b.See("#open", "盖章")
	b.Until(`!location.search.includes("code") && !document.getElementById("code-field").checkVisibility()`)
	b.squeeze(t, "rally-poster")
	b.press("#open")
	b.See("#prize-name", "Stamp")
	b.squeeze(t, "rally-won")
	b.press("#go-on")
	b.See(".stamped", longName)
	b.squeeze(t, "rally-card")
	b.press(".slots li:nth-child(2) button")
	b.See("#lead", "带我去")
	b.squeeze(t, "rally-code")
	b.press("#packet .close")

	b.press("#places-tab")
	b.See("#place-lists", "二楼扶梯旁")
	b.squeeze(t, "rally-places")
	b.Text(`Object.assign(document.getElementById("place-filter"), {value: " CAFE floor 3"}).oninput(); ""`)
	b.Until(`document.querySelectorAll("#place-lists .entry").length == 1`)
	b.press("#rules-tab")
	b.See("#terms", "<i>One</i> each.\nNo staff.")
	b.See("#tasks", "100%")
	b.squeeze(t, "rally-rules")
	b.Text(`history.back(); ""`)
	b.See("#place-lists", "Booth 3")

	b.stamp(poster(1))
	b.press("#to-wallet")
	b.press("#offers button")
	b.press("#open")
	b.press("#to-wallet")
	b.press("#who")
	b.press("#move")
	b.See("#coupons", "2027")
	b.squeeze(t, "rally-wallet")
	b.press("#coupons button")
	b.Until(`qr.checkVisibility()`)
	b.See("#coupon-help", "Ask at desk 1.")
	b.squeeze(t, "rally-coupon")
}

func TestAPosterSaysBeforeTheTapWhyItWillNotOpen(t *testing.T) {
	t.Parallel()
	n, b := apptest.Start(t, node.Settings{}), startPhone(t)
	poster := openRally(t, n)
	b.stamp(poster(1))
	b.scan(poster(1))
	b.See("#packet-note", "already been here")

	operate(n, "/campaigns/rally/places/pause", `{"task":"booths","poi":"b2"}`)
	n.Refresh()
	b.scan(poster(2))
	b.See("#packet-note", "closed just now")
	operate(n, "/campaigns/rally/places/resume", `{"task":"booths","poi":"b2"}`)
	n.Refresh()
	b.refresh()
	b.See("#open", "Stamp")

	b.scan(strings.Replace(poster(3), "poi=b3", "poi=gone", 1))
	b.See("#poster-note", "out of date")
	b.scan(strings.Replace(poster(3), "poi=b3", "poi=b4", 1))
	b.press("#open")
	b.See("#packet-note", "not the code of this place")
	b.See("#code-field", "The code on the poster")

	n.SetTime("2027-02-06T12:00:00+08:00")
	n.Refresh()
	b.scan(poster(3))
	b.See("#packet-note", "This has ended")
	b.press("#packet .close")
	b.See("#countdown", "has ended")
	b.See(".stamped", "Booth 1")
	b.scan(n.URL + "/play?campaign=typo")
	b.See("#no-campaign", "cannot be found")
	b.press("#wallet-tab")
	b.See("#stacks", "Stamp")
}

func TestAGuestMovesToAnotherPhone(t *testing.T) {
	t.Parallel()
	n, old, next := apptest.Start(t, node.Settings{}), startPhone(t), startPhone(t)
	poster := openRally(t, n)
	old.stamp(poster(1))
	old.press("#go-on")
	old.press("#wallet-tab")
	old.press("#who")
	old.press("#move")
	link, guest := old.Text(`document.getElementById("move-link").value`), old.player()
	old.Until(`document.getElementById("move-qr").checkVisibility()`)
	if scanned := scanQR(t, old.Browser, "#move-qr"); scanned != link {
		t.Errorf("the QR code says %s, and the link %s", scanned, link)
	}

	next.stamp(poster(2))
	own := next.player()
	next.Open("about:blank")
	next.Open(link[:len(link)-5])
	next.See("#poster-note", "incomplete")
	next.onEveryPage(`window.confirm = (question) => { window.asked = question; return sessionStorage.agrees; }`)
	next.Open("about:blank")
	next.Open(link)
	next.Until(`asked.includes("will be replaced")`)
	if next.See(".stamped", "Booth 2"); next.player() != own {
		t.Errorf("a broken link, or one that was declined, replaced %s", own)
	}

	next.Text(`sessionStorage.agrees = "yes"`)
	next.Open("about:blank")
	next.Open(link)
	next.See(".stamped", "Booth 1")
	next.stamp(poster(3))
	next.See("#count", "2 / 2")
	if next.player() != guest {
		t.Errorf("the new phone plays as %s, want %s", next.player(), guest)
	}
}

func TestAGuestSignsInForCashAndComesBackToThePoster(t *testing.T) {
	t.Parallel()
	n, _ := apptest.StartWithSignIn(t, node.Settings{})
	b := startPhone(t)
	poster := openRally(t, n, "guests: true", "guests: true, currency: CNY", "name: Stamp, kind: item}", "name: Stamp, kind: item}, {id: cash, kind: cash, min: 2, max: 2}",
		"{prize: stamp, chance: 1, stock: 99}", "{prize: cash, chance: 1, stock: 2, budget: 4}", "requires: {stamp: 2}, ", "")
	b.scan(poster(1))
	b.See("#packet-note", "Guests cannot open this one")
	guest := b.player()
	b.squeeze(t, "rally-sign-in")
	b.Follow("#packet-sign-in button")
	b.press("#open")
	b.See("#prize-name", "¥2.00")

	b.scan(n.URL + "/play")
	b.press("#wallet-tab")
	for _, text := range []string{"Harbour Mall pays this by hand", "Feb 8, 2027", "Contact: Desk 1", "Reference: "} {
		b.See("#cash", text)
	}
	b.squeeze(t, "rally-cash")
	b.press("#who")
	b.press("#sign-out")
	b.See("#player-id", guest)
	b.See("#no-awards", "Nothing here yet")

	b.Follow("#guest-sign-in button")
	b.Until(`document.getElementById("player-id").textContent.startsWith("oidc:")`)
	n.SetTime("2027-04-01T00:00:00Z")
	b.refresh()
	b.See("#poster-note", "Your sign-in has ended")
	b.Until(`document.getElementById("player-id").textContent == "` + guest + `"`)
}

func TestAMemberSignsInAtAPosterThatOthersCannotFind(t *testing.T) {
	t.Parallel()
	n, providers := apptest.StartWithSignIn(t, node.Settings{})
	providers.OIDC.SignInAs("ann", "member")
	for _, edit := range [][]string{{"guests: true", "audience: [member]"}, {"claim: scan", "claim: scan, audience: [member]"}} {
		b := startPhone(t)
		b.scan(openRally(t, n, edit...)(1))
		b.See("#poster-note", "only for players who are signed in")
		b.Follow("#top-sign-in button")
		b.See("#open", "Stamp")
	}
}

func TestALinkDisplacesNobodyUnasked(t *testing.T) {
	t.Parallel()
	n, b := apptest.Start(t, node.Settings{}), startPhone(t)
	openRally(t, n)
	b.onEveryPage(`window.confirm = (question) => { window.asked = question; return false; }`)
	b.Open(n.URL + "/play#token=")
	b.player()
	guestsLink := n.URL + "/play#token=" + b.Text(`localStorage.guest`)

	for _, link := range []string{strings.Replace(annsLink(n), "spring", "rally", 1), guestsLink} {
		b.Open("about:blank")
		b.Open(link)
	}
	b.Until(`window.asked?.includes("signs you out")`)
	if player := b.player(); player != "ann" {
		t.Errorf("the tab plays as %s", player)
	}
}

func TestAStrangersLinkDoesNotPassForASignIn(t *testing.T) {
	t.Parallel()
	n, b := apptest.Start(t, node.Settings{}), startPhone(t)
	openRally(t, n)
	b.Open(strings.Replace(annsLink(n), "spring", "rally", 1) + "&signin=wechat")
	if player, kept := b.player(), b.Text(`localStorage.account ?? ""`); player != "ann" || kept != "" {
		t.Errorf("the tab plays as %s, and the browser keeps the account %q", player, kept)
	}
}

func TestACodeCanBeTypedOnAPinyinKeyboard(t *testing.T) {
	t.Parallel()
	n, b := apptest.Start(t, node.Settings{}), startPhone(t)
	place, code, _ := strings.Cut(openRally(t, n)(1), "&code=")
	b.scan(place)
	b.See("#open", "Stamp")
	enter := func(more string) string {
		return b.Text(`{ const field = document.getElementById("poster-code"); field.value = [..."` + code + `"].join("\u2006");
			field.dispatchEvent(new KeyboardEvent("keydown", {key: "Enter", ` + more + `})); packet.dataset.state }`)
	}
	if state := enter("keyCode: 229"); state != "sealed" {
		t.Errorf("the Enter that ends composing leaves the packet %s", state)
	}
	enter("keyCode: 13")
	b.See("#prize-name", "Stamp")
}

func TestTheDemoForgetsThePlayersOfAnEarlierOne(t *testing.T) {
	t.Parallel()
	tour, b := startDemo(t, "en")
	b.Open(tour.Play)
	earlier := b.player()
	b.Text(`sessionStorage.token = sessionStorage.token.replace(/[^.]*$/, "c2lnbmVk")`)
	b.refresh()
	b.Until(`!["", "` + earlier + `"].includes(document.getElementById("player-id").textContent) && !document.getElementById("token-note").textContent`)
}

func TestARewardIsNotOfferedOnceItIsClaimedOrGone(t *testing.T) {
	t.Parallel()
	n, first, second := apptest.Start(t, node.Settings{}), startPhone(t), startPhone(t)
	poster := openRally(t, n, "requires: {stamp: 2}", "costs: {stamp: 1}", "valid_for: 7d", "per_user: 1", "tote, chance: 1, stock: 9", "tote, chance: 1, stock: 1")
	first.stamp(poster(1))
	first.See("#to-offer", "The reward")
	first.squeeze(t, "rally-earned")
	first.press("#to-offer")
	first.press("#open")
	first.See("#prize-name", "Tote bag")
	first.Photograph("rally-reward")
	first.stamp(poster(2))
	first.press("#go-on")
	first.See("#offers", "Claimed")

	n.Refresh()
	second.stamp(poster(1))
	second.press("#go-on")
	second.See("#offers", "All gone")
	second.press("#offers button")
	second.See("#packet-note", "All the prizes here are gone")
}

func TestARewardThatHasExpiredIsNotSaidToBeGone(t *testing.T) {
	t.Parallel()
	n, b := apptest.Start(t, node.Settings{}), startPhone(t)
	poster := openRally(t, n, "valid_for: 7d", "expires: 2027-02-01 00:01")
	b.stamp(poster(1))
	b.press("#go-on")
	b.See("#offers", "Expired")
	b.press("#offers button")
	b.See("#packet-note", "The coupons here have expired")
}
