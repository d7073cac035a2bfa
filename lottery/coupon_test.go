package lottery_test

import (
	"errors"
	"fmt"
	"regexp"
	"slices"
	"strings"
	"sync"
	"testing"
	"time"

	"github.com/redrain/redrain/internal/message"
	"github.com/redrain/redrain/internal/testrig"
	"github.com/redrain/redrain/lottery"
)

const lattes = `
merchants: [{id: cafe}]
prizes: [{id: latte, name: Latte, kind: coupon, merchant: cafe, expires: 2027-02-03 00:00}]
tasks: [{id: rain, pois: stores, drops: [{prize: latte, chance: 1, stock: 500}]}]`

const partnerCoupons = `
prizes: [{id: latte, kind: coupon, codes: imported}, {id: tea, name: Green tea, kind: coupon, codes: imported}, {id: bun, kind: coupon}]
tasks:
  - {id: rain, pois: stores, per: [district], drops: [{prize: latte, chance: 1, stock: 500}]}
  - {id: bake, pois: stores, drops: [{prize: bun, chance: 1, stock: 5}]}`

func (r *rig) importCodes(prize, file string) (lottery.CodeReport, error) {
	return r.node().ImportCodes(r.Context(), strings.NewReader(file), lottery.CodeOptions{Campaign: "spring", Prize: prize})
}

func codeOf(err error) string {
	if refusal, ok := errors.AsType[*lottery.Refusal](err); ok {
		return string(refusal.Code)
	}
	return fmt.Sprint(err)
}

func TestGeneratedCodesAreEasyToType(t *testing.T) {
	conform(t, lattes, func(t *testing.T, r *rig) {
		form := regexp.MustCompile(`^([0-9A-HJKMNP-TV-Z]{4}-){2}[0-9A-HJKMNP-TV-Z]{4}$`)
		sloppy := strings.NewReplacer("-", "ー", "0", "o", "1", "l", "2", "２")
		for _, won := range r.race(60, r.crowd)["latte"][:60] {
			typed := sloppy.Replace(strings.ToLower(won.Award.Code)) + "\u200b"
			found, err := r.node().Coupon(t.Context(), lottery.Till{Code: typed})
			if !form.MatchString(won.Award.Code) || err != nil || found.ID != won.ID {
				t.Fatalf("%s, typed as %s, gave %s (%v)", won.Award.Code, typed, found.ID, err)
			}
		}
		for _, code := range []string{"", "AAAA-AAAA-AAAA", "\xff", strings.Repeat("A", 1000)} {
			if _, err := r.node().Coupon(t.Context(), lottery.Till{Code: code}); codeOf(err) != "not_found" {
				t.Errorf("%.20q gave %v", code, err)
			}
		}
	})
}

func TestFiveClerksRedeemOneCodeAtOnce(t *testing.T) {
	conform(t, lattes, func(t *testing.T, r *rig) {
		for range 10 {
			code, answers := r.draws("ann", "latte").Award.Code, make([]string, 5)
			var clerks sync.WaitGroup
			for i := range answers {
				clerks.Go(func() {
					_, err := r.node().Redeem(t.Context(), lottery.Till{Code: code, Actor: fmt.Sprint("till ", i)})
					answers[i] = codeOf(err)
				})
			}
			clerks.Wait()
			if slices.Sort(answers); strings.Join(answers, " ") != "<nil>"+strings.Repeat(" already_redeemed", 4) {
				t.Fatal(answers)
			}
		}
	})
}

func TestARedemptionIsUndoneOnTheRecord(t *testing.T) {
	conform(t, lattes, func(t *testing.T, r *rig) {
		request := r.request("ann")
		won := r.expect(request, "latte").Award
		step := func(undo bool, actor, want string) (coupon lottery.Coupon) {
			t.Helper()
			move := r.node().Redeem
			if undo {
				move = r.node().Unredeem
			}
			r.wait(time.Minute)
			coupon, err := move(t.Context(), lottery.Till{Code: won.Code, Actor: actor, Merchant: "cafe"})
			if got := codeOf(err); got != want && (err != nil || string(coupon.Status) != want) {
				t.Fatalf("got %s and status %s, want %s", got, coupon.Status, want)
			}
			return coupon
		}
		step(true, "manager", "not_redeemed")
		step(false, "till 1", "redeemed")
		_, err := r.node().Redeem(t.Context(), lottery.Till{Code: won.Code, Actor: "till 2"})
		r.refused(err, "by till 1 at 2027-02-01T04:02:00Z")
		step(true, "manager", "won")
		history := step(false, "=till 2", "redeemed").History
		if len(history) != 3 || history[1].Type != "award.unredeemed" || history[1].Actor != "manager" || !history[2].HappenedAt.Time().Equal(r.now()) {
			t.Errorf("the history is %+v", history)
		}
		if replayed := r.expect(request, "latte").Award; *replayed != *won {
			t.Errorf("the key now answers %+v, and first %+v", replayed, won)
		}

		var export strings.Builder
		r.must(r.node().ExportAwards(t.Context(), &export, lottery.ExportOptions{Campaign: "spring"}))
		want := "id,user,task,poi,district,prize,amount,code,status,won_at,kind,name,currency,payout,merchant,expires_at,changed_at,changed_by,detail,test,store,blocked\n" +
			won.ID + ",ann,rain," + won.POI + ",north,latte,0," + won.Code + ",redeemed,2027-02-01T12:00:00+08:00,coupon,Latte,,,cafe," +
			"2027-02-03T00:00:00+08:00,2027-02-01T12:04:00+08:00,'=till 2,,false,,false\n"
		if !strings.HasSuffix(export.String(), want) {
			t.Errorf("exported\n%swant\n%s", &export, want)
		}
	})
}

func TestAnotherMerchantsCodeIsNotFound(t *testing.T) {
	conform(t, lattes, func(t *testing.T, r *rig) {
		till := lottery.Till{Code: r.draws("ann", "latte").Award.Code, Actor: "clerk", Merchant: "bakery"}
		if _, err := r.node().Redeem(t.Context(), till); codeOf(err) != "not_found" {
			t.Error(err)
		}
	})
}

func TestCouponsExpire(t *testing.T) {
	conform(t, lattes, func(t *testing.T, r *rig) {
		used, unused := r.draws("ann", "latte").Award, r.draws("ann", "latte").Award
		r.setClock("2027-02-02T23:59:59.999+08:00")
		_, err := r.node().Redeem(t.Context(), lottery.Till{Code: used.Code, Actor: "clerk"})
		r.must(err)
		r.wait(time.Millisecond)
		_, err = r.node().Redeem(t.Context(), lottery.Till{Code: unused.Code, Actor: "clerk"})
		r.refused(err, "expired at 2027-02-02T16:00:00Z")
		for id, want := range map[string]string{used.ID: "redeemed", unused.ID: "expired"} {
			if award, err := r.node().Award(t.Context(), "ann", id); err != nil || string(award.Status) != want {
				t.Errorf("the status is %s (%v), want %s", award.Status, err, want)
			}
		}
		_, err = r.node().Draw(t.Context(), r.request("ann"))
		if want := `coupon "latte" has expired, at 2027-02-03T00:00:00+08:00`; codeOf(err) != "sold_out" || err.Error() != want {
			t.Errorf("a draw gives %s: %v", codeOf(err), err)
		}
	})
}

func TestSoldOutNamesWhatMoreStockWouldNotMend(t *testing.T) {
	t.Parallel()
	r := newRig(t, testrig.SQLite(t), `
prizes: [{id: latte, kind: coupon, expires: 2027-02-01 11:00}, {id: tea, kind: coupon, codes: imported}, {id: card, kind: item}]
tasks:
  - {id: mixed, pois: stores, drops: [{prize: latte, chance: 0.5, stock: 5}, {prize: card, chance: 0.5, stock: 0}]}
  - {id: partner, pois: stores, drops: [{prize: tea, chance: 1, stock: 5}]}
  - {id: empty, pois: stores, drops: [{prize: tea, chance: 1, stock: 0}]}`)
	for task, want := range map[string]string{
		"mixed":   `coupon "latte" has expired, at 2027-02-01T11:00:00+08:00; all other prizes at this point are gone`,
		"partner": `coupon "tea" has no imported code left`,
		"empty":   "all prizes at this point are gone",
	} {
		if _, err := r.node().Draw(t.Context(), r.requestIn(task, "ann")); codeOf(err) != "sold_out" || err.Error() != want {
			t.Errorf("%s gives %s: %v", task, codeOf(err), err)
		}
	}
}

func TestAPartnersCodeIsFoundInOtherCapitalsUnlessItHasATwin(t *testing.T) {
	conform(t, partnerCoupons, func(t *testing.T, r *rig) {
		won := []string{"SAVE-AB12", "SAVE-AB1", "SAVE-AB123", "save-ab13", "MiXed9", "ÉTÉ-Скидка", "abc", "ABC", "ABCD-EFGH-JKMN", "LOVE❤\ufe0f27"}
		r.must(errorOf(r.importCodes("latte", "code\n"+strings.Join(won, "\n"))))
		r.must(errorOf(r.importCodes("tea", "code\nabcd-efgh-jkmn\nUNWON"))) // nobody has these
		for range won {
			r.draws("ann", "latte")
		}
		for typed, want := range map[string]string{
			"save-ab12": "SAVE-AB12", "Save-Ab1": "SAVE-AB1", "SAVE-AB13": "save-ab13", "mixed9": "MiXed9", "été-СКИДКА": "ÉTÉ-Скидка",
			"save–ab12\u200b": "SAVE-AB12", "ｓａｖｅーａｂ１２": "SAVE-AB12", "SAVEßAB12\ufe0f": "SAVE-AB12", "abc": "abc", "ABC\u200b": "ABC", "ABCD-EFGH-JKMN": "ABCD-EFGH-JKMN",
			"LOVE❤\ufe0f27": "LOVE❤\ufe0f27", "love❤\ufe0f27\u200b": "LOVE❤\ufe0f27",
			"Abc": "", "abcd-efgh-jkmn": "", "Abcd-efgh-jkmn": "", "unwon": "", "save-ab": "", "saveab12": "", "save-ab1%": "", "zzz": "",
		} {
			if got, err := r.node().Coupon(t.Context(), lottery.Till{Code: typed}); got.Code != want || (codeOf(err) == "not_found") != (want == "") {
				t.Errorf("%q leads to %q (%v), want %q", typed, got.Code, err, want)
			}
		}
		r.refused(errorOf(r.node().Coupon(t.Context(), lottery.Till{Code: "Abc"})), "only by their capitals")
		r.must(errorOf(r.node().Redeem(t.Context(), lottery.Till{Code: "save-ab12", Actor: "kim"})))
		r.refused(errorOf(r.node().Redeem(t.Context(), lottery.Till{Code: "SAVE-AB12", Actor: "kim"})), "was redeemed by kim")
	})
}

func TestAnImportWarnsOfCodesThatDifferByCaseAlone(t *testing.T) {
	conform(t, partnerCoupons, func(t *testing.T, r *rig) {
		r.must(errorOf(r.importCodes("tea", "code\nTT1\nTt1\nT2")))
		const exact = ", so a till needs each with its exact capitals"
		want := []string{
			`line 4: "a1" differs only by case from "A1" on line 2` + exact,
			`line 5: "tt1" differs only by case from a code that was imported before` + exact,
			`skipped line 6: "T2" is already a code of spring/tea`,
		}
		for _, dryRun := range []bool{true, false} {
			report, err := r.node().ImportCodes(t.Context(), strings.NewReader("code\nA1\nA2\na1\ntt1\nT2"), lottery.CodeOptions{Campaign: "spring", Prize: "latte", DryRun: dryRun})
			if err != nil || report.Imported != 4 || !slices.Equal(report.Warnings, want) {
				t.Errorf("got %+v (%v), want %q", report, err, want)
			}
		}
		many := "code\n"
		for i := range 25 {
			many += fmt.Sprintf("M%d\nm%[1]d\n", i)
		}
		if report, err := r.importCodes("latte", many); err != nil || len(report.Warnings) != 21 || !strings.HasPrefix(report.Warnings[20], "5 more codes") {
			t.Errorf("got %q (%v)", report.Warnings, err)
		}
	})
}

func TestAllPoolsShareThePartnersCodes(t *testing.T) {
	conform(t, partnerCoupons, func(t *testing.T, r *rig) {
		r.draws("ann", "sold_out")
		codes := []string{"007", "7", "abc", "ABC", "12345678901234567890", "红包"}
		_, err := r.importCodes("latte", "\ufeffCode\r\n"+strings.Join(codes, "\r\n"))
		r.must(err)
		got := r.race(40, func(i int) lottery.Request {
			request := r.crowd(i)
			request.Place.District = []string{"north", "south"}[i/2%2]
			return request
		})
		r.tally(got, map[string]int{"latte": 6, "sold_out": 34})
		for _, won := range got["latte"] {
			codes = slices.DeleteFunc(codes, func(code string) bool { return code == won.Award.Code })
			if coupon, err := r.node().Coupon(t.Context(), lottery.Till{Code: won.Award.Code}); err != nil || coupon.ID != won.ID {
				t.Errorf("%s leads to %s (%v)", won.Award.Code, coupon.ID, err)
			}
		}
		if len(codes) > 0 {
			t.Errorf("nobody got %q", codes)
		}
		_, err = r.importCodes("latte", "more")
		r.must(err)
		if won := r.draws("ann", "latte").Award; won.Code != "more" {
			t.Errorf("got the code %q", won.Code)
		}
	})
}

func TestRepeatedCodesAreReportedAndSkipped(t *testing.T) {
	conform(t, partnerCoupons, func(t *testing.T, r *rig) {
		bake := r.request("ann")
		bake.Task = "bake"
		generated := r.expect(bake, "bun").Award.Code
		_, err := r.importCodes("tea", "T1")
		r.must(err)

		file := "A1\nA2\nA1\nT1\n" + generated
		dry, err := r.node().ImportCodes(t.Context(), strings.NewReader(file), lottery.CodeOptions{Campaign: "spring", Prize: "latte", DryRun: true})
		r.must(err)
		report, err := r.importCodes("latte", file)
		r.must(err)
		want := `{2 3 2 false [skipped line 3: "A1" is also on line 1 skipped line 4: "T1" is already a code of spring/tea ` +
			`skipped line 5: "` + generated + `" is already a code of spring/bun]}`
		says := func(r lottery.CodeReport) string {
			return fmt.Sprintf("{%d %d %d %t %v}", r.Imported, r.Skipped, r.Available, r.DryRun, r.Warnings)
		}
		if dry.DryRun = false; says(report) != want || says(dry) != want {
			t.Errorf("got %v\nand %v\nwant %s", report, dry, want)
		}
		if onPage := report.Notices[1].Word(map[message.Code]string{"codes:skipped": "{3}", "codes:known": "{1} {2}"}); onPage != `"Spring" "Green tea"` {
			t.Errorf("a page names the code's prize as %s", onPage)
		}
	})
}

func TestTwoImportsOfOneListAddEachCodeOnce(t *testing.T) {
	conform(t, partnerCoupons, func(t *testing.T, r *rig) {
		var file strings.Builder
		for i := range 2500 {
			fmt.Fprintln(&file, "C", i)
		}
		var imports sync.WaitGroup
		for _, prize := range []string{"latte", "latte", "tea"} {
			imports.Go(func() {
				if _, err := r.importCodes(prize, file.String()); err != nil {
					t.Error(err)
				}
			})
		}
		imports.Wait()
		if n := r.number("SELECT SUM(codes_added) FROM supplies"); n != 2500 {
			t.Errorf("%d codes were added", n)
		}
	})
}

func TestABadListAddsNoCode(t *testing.T) {
	conform(t, partnerCoupons, func(t *testing.T, r *rig) {
		for file, cause := range map[string]string{
			"":                        "no codes",
			"code\n":                  "no codes",
			"A1\n2.02207E+18":         "line 2",
			"A1\nA\u200b2":            "cannot be seen",
			"A1,5\nA2,5":              "--column",
			"code,value\nA1,5\n,5":    "line 3",
			strings.Repeat("x", 3000): "longer than",
		} {
			_, err := r.importCodes("latte", file)
			r.refused(err, cause)
		}
		_, err := r.importCodes("bun", "A1")
		r.refused(err, "codes: imported")
		_, err = r.importCodes("mocha", "A1")
		r.refused(err, "no prize")
		if n := r.number("SELECT COUNT(*) FROM codes"); n != 0 {
			t.Errorf("%d codes were added", n)
		}
	})
}
