package campaigns

import (
	"bytes"
	"cmp"
	"context"
	"crypto/rand"
	"crypto/sha256"
	"embed"
	"encoding/hex"
	"encoding/json"
	"fmt"
	"slices"
	"strings"
	"sync"
	"text/template"
	"time"
	"unicode"
	"unicode/utf8"

	"github.com/redrain/redrain/admin/internal/action"
	"github.com/redrain/redrain/config"
	"github.com/redrain/redrain/internal/spelling"
	"github.com/redrain/redrain/internal/web"
)

// This file turns a few answers into a draft, by filling in one of the files in templates.

//go:embed templates locales
var templateFiles embed.FS

var templateLanguages = sync.OnceValue(func() *web.Languages { return web.MustReadLanguages(templateFiles) })

// Template is a kind of campaign that needs only a few answers.
type Template struct {
	ID      string   `json:"id"`
	Name    string   `json:"name"`
	Summary string   `json:"summary"`
	Asks    []string `json:"asks" doc:"The optional answers that it takes, of collect, cash, cash_each and currency."`

	// onePerPlace says that a player can collect no more items than there are places.
	onePerPlace bool
}

var templates = []Template{
	{"stamp-rally", "Stamp rally", "Visitors scan a poster at each place for a stamp. A full card earns a reward.", []string{"collect"}, true},
	{"rain", "Red packet rain", "Packets fall on the map in eight rounds a day. Players walk up to them for coins, and perhaps cash.", []string{"collect", "cash", "cash_each", "currency"}, false},
	{"cards", "Cards to collect", "Players draw a card at each place every day, and swap all five kinds for a reward.", []string{}, false},
}

// Takes reports whether the template takes an optional answer.
func (t Template) Takes(answer string) bool { return slices.Contains(t.Asks, answer) }

// TemplateQuery picks the language of the list.
type TemplateQuery struct {
	Language string `query:"language" choices:"en zh zh-Hans" doc:"en, which is the default, or zh."`
}

// TemplateList holds all templates.
type TemplateList struct {
	Templates []Template `json:"templates"`
}

var listTemplates = action.Route("GET /templates", action.View, "List the templates from which a draft can start")

// Templates lists the templates.
func (d *Drafts) Templates(_ context.Context, actor action.Actor, in TemplateQuery) (TemplateList, error) {
	language := templateLanguages().Named(in.Language)
	return TemplateList{action.DescribeAll(templates, func(t Template) Template {
		t.Name, t.Summary = language.Lookup(t.Name), language.Lookup(t.Summary)
		return t
	})}, cmp.Or(listTemplates.Check(actor), checkLanguage(in.Language))
}

func checkLanguage(language string) error {
	return action.CheckChoice("language", language, "en", "zh", "zh-Hans")
}

// TemplateAnswers fill in the template that Ref names.
type TemplateAnswers struct {
	action.Ref
	Name      string `json:"name"`
	Organiser string `json:"organiser,omitempty"`
	Set       string `json:"set"`
	FirstDay  string `json:"first_day" doc:"Such as 2027-05-01."`
	LastDay   string `json:"last_day" doc:"The campaign ends when this day does."`
	TimeZone  string `json:"time_zone"`
	Reward    string `json:"reward" doc:"The name of the coupon that a player can earn once."`
	Rewards   int64  `json:"rewards" doc:"How many of them there are."`
	Collect   int64  `json:"collect,omitempty" doc:"How many stamps or coins earn it. By default 10, or every stamp if there are fewer."`
	Cash      string `json:"cash,omitempty" doc:"The most cash to give away in all, such as 5000.00. Guests win none of it."`
	CashEach  string `json:"cash_each,omitempty" doc:"About how much one packet holds. By default 200 minor units, such as 2.00."`
	Currency  string `json:"currency,omitempty" doc:"Required with cash."`
	Language  string `json:"language,omitempty" doc:"Of the names and texts that the template writes: en, which is the default, or zh."`
	Key       string `json:"key,omitempty" doc:"Any text. The same answers with the same key make one draft."`
}

var fillTemplate = action.Route("POST /templates/{id}/drafts", action.Draft, "Start a draft that can be published as it stands")

// AddFromTemplate stores a new draft, or refuses answers from which no valid campaign follows.
func (d *Drafts) AddFromTemplate(ctx context.Context, actor action.Actor, in TemplateAnswers) (DraftSummary, error) {
	if err := fillTemplate.Check(actor); err != nil {
		return DraftSummary{}, err
	}
	in.Key = cmp.Or(in.Key, rand.Text())
	sum := sha256.Sum256(fmt.Appendf(nil, "%#v", in))
	id := hex.EncodeToString(sum[:8])
	// The campaign's id is short, since players type it as part of the address on a poster.
	values := filling{TemplateAnswers: in, Campaign: strings.TrimPrefix(in.ID, "stamp-") + "-" + id[12:]}
	file, err := d.fill(ctx, &values)
	if err != nil {
		return DraftSummary{}, err
	}
	return d.addOnce(ctx, actor, id[:12], NewDraft{File: string(file)})
}

// filling is what a template's file reads.
type filling struct {
	TemplateAnswers
	Campaign, Start, End string
	// Packet is nil without cash.
	Packet *cashPacket

	points, days int64
	// byDistrict counts the points of each district that has some.
	byDistrict map[string]int64
}

func (d *Drafts) fill(ctx context.Context, f *filling) ([]byte, error) {
	i := slices.IndexFunc(templates, func(t Template) bool { return t.ID == f.ID })
	if i < 0 {
		return nil, action.Refuse(action.CodeNotFound, "template:unknown", "there is no template %.70q", f.ID)
	}
	err := cmp.Or(f.checkAnswers(templates[i]), f.readDates(d.campaigns.now()))
	if err == nil {
		err = d.countPoints(ctx, f)
	}
	if err := cmp.Or(err, f.chooseCollect(templates[i])); err != nil {
		return nil, err
	}
	if f.Cash == "" {
		f.Currency = ""
	}
	if currency, err := config.ParseCurrency(f.Currency); err == nil {
		f.Currency = currency.Code
	}
	file, campaign, err := f.write()
	if err == nil && f.Cash != "" { // the file without cash has told the currency
		if err = f.shareCash(campaign.Currency); err == nil {
			file, campaign, err = f.write()
		}
	}
	if err == nil {
		err = d.check(ctx, campaign, nil)
	}
	return file, asRefusedEdit(err)
}

func (f *filling) checkAnswers(t Template) error {
	const mostRewards = 1_000_000_000
	for _, answer := range []struct {
		name  string
		given bool
	}{{"collect", f.Collect != 0}, {"cash", f.Cash != ""}, {"cash_each", f.CashEach != ""}, {"currency", f.Currency != ""}} {
		if answer.given && !t.Takes(answer.name) {
			return action.Invalid(answer.name, "template:not_asked", "is not asked by this template")
		}
	}
	if f.CashEach != "" && f.Cash == "" {
		return action.Invalid("cash", "template:cash_missing", "is needed for an amount in each packet; give the sum of all cash, or leave both empty")
	}
	err := cmp.Or(checkLanguage(f.Language), action.RequireRemark("name", f.Name), checkLine("name", f.Name), checkLine("organiser", f.Organiser),
		action.RequireRemark("set", f.Set), action.RequireRemark("reward", f.Reward), checkLine("reward", f.Reward))
	return cmp.Or(err, checkCount("rewards", f.Rewards, mostRewards))
}

func checkLine(field, text string) error {
	const most = 200
	if utf8.RuneCountInString(text) > most || !utf8.ValidString(text) || strings.ContainsFunc(text, unicode.IsControl) {
		return action.Invalid(field, "template:not_line", "must be one line of at most %d characters", most)
	}
	return nil
}

func checkCount(field string, n, most int64) error {
	if n < 1 || n > most {
		return action.Invalid(field, "template:not_count", "must be a whole number from 1 to %d", most)
	}
	return nil
}

func (f *filling) readDates(now time.Time) error {
	const mostDays = 3660
	f.TimeZone = spelling.Zone(f.TimeZone)
	zone, err := time.LoadLocation(f.TimeZone)
	if err != nil || f.TimeZone == "" || f.TimeZone == "Local" {
		return action.Invalid("time_zone", "template:not_zone", "must be the name of a time zone, such as Europe/Berlin")
	}
	first, firstErr := readDay("first_day", f.FirstDay)
	last, lastErr := readDay("last_day", f.LastDay)
	end := last.AddDate(0, 0, 1)
	f.Start, f.End, f.days = midnightOf(first), midnightOf(end), int64(end.Sub(first)/(24*time.Hour))
	switch {
	case firstErr != nil || lastErr != nil:
		return cmp.Or(firstErr, lastErr)
	case f.days < 1 || f.days > mostDays:
		return action.Invalid("last_day", "template:day_order", "must be the first day or a later one, within ten years")
	case f.LastDay < now.In(zone).Format(time.DateOnly):
		return action.Invalid("last_day", "template:day_past", "has passed; choose today or a later day")
	}
	return nil
}

func readDay(field, text string) (time.Time, error) {
	day, err := time.Parse(time.DateOnly, text)
	if err != nil || day.Year() < 2000 || day.Year() > 2190 { // else the file would be refused, at a key that is no answer
		return day, action.Invalid(field, "template:not_day", "must be a date such as 2027-05-01")
	}
	return day, nil
}

func midnightOf(day time.Time) string { return day.Format(time.DateOnly) + " 00:00" }

func (d *Drafts) countPoints(ctx context.Context, f *filling) error {
	sets, err := d.campaigns.places.Sets(ctx)
	if err != nil {
		return err
	}
	for _, set := range sets {
		if set.ID == f.Set {
			f.points = set.Points
		}
	}
	if f.points == 0 {
		return action.Invalid("set", "template:no_places", "must name a set that has places; add them first")
	}
	f.byDistrict, err = d.campaigns.places.Census(ctx, f.Set)
	delete(f.byDistrict, "")
	return err
}

func (f *filling) chooseCollect(t Template) error {
	const usual, most = 10, 1_000_000
	switch {
	case !t.onePerPlace:
		f.Collect = cmp.Or(f.Collect, usual)
	case f.Collect > f.points:
		return action.Invalid("collect", "template:too_few_places", "must be at most %d, since each place of the set gives one stamp", f.points)
	default:
		f.Collect = cmp.Or(f.Collect, min(usual, f.points))
	}
	return checkCount("collect", f.Collect, most)
}

// write returns the file as the console's forms would save it.
func (f *filling) write() ([]byte, *config.Campaign, error) {
	language := templateLanguages().Named(f.Language)
	text, err := template.New(f.ID+".yaml").Funcs(template.FuncMap{
		"quote": quoteYAML,
		"t":     func(english string, args ...any) string { return quoteYAML(language.T(english, args...)) },
	}).ParseFS(templateFiles, "templates/common.yaml", "templates/"+f.ID+".yaml")
	var filled bytes.Buffer
	if err == nil {
		err = text.Execute(&filled, f)
	}
	if err != nil {
		return nil, nil, err
	}
	outline, err := config.ReadOutline(filled.Bytes())
	if err != nil {
		return nil, nil, err
	}
	campaign, err := config.Parse(outline.YAML())
	return outline.YAML(), campaign, err
}

// quoteYAML relies on every JSON string being a YAML one.
func quoteYAML(text string) string {
	quoted, _ := json.Marshal(text) // a string always encodes
	return string(quoted)
}
