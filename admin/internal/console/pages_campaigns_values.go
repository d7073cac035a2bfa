package console

import (
	"cmp"
	"fmt"
	"net/url"
	"regexp"
	"strings"

	"github.com/redrain/redrain/config"
)

// formValuesOf words an entry as its form has it: chances in per cent, rounds on one line.
func formValuesOf(entry *config.Outline) url.Values {
	own := *entry
	own.Entries = map[string][]*config.Outline{"drops": entry.Entries["drops"]}
	values := url.Values(own.Flat())
	if values.Has("rounds") {
		values.Set("rounds", strings.Join(values["rounds"], ", "))
	}
	for i, drop := range entry.Entries["drops"] {
		prefix, typed := fmt.Sprintf("drops[%d].", i), drop.Get("chance")
		if chance, err := config.ParseChance(typed); err == nil {
			typed = chanceInPercent(chance)
		}
		values.Set(prefix+"chance", strings.TrimSuffix(typed, "%"))
		values.Set(prefix+"prize", drop.Get("prize"))
		if pace := drop.Get("pace"); pace != "" && pace != "even" {
			values.Set(prefix+"pace", "rate")
			values.Set(prefix+"rate", pace)
		}
	}
	return values
}

var (
	roundSeparator = regexp.MustCompile(`\s*[,;，；、]\s*`)
	pickedTime     = regexp.MustCompile(`^(\d{4}-\d\d-\d\d)[T ](\d\d:\d\d)$`)
)

// readForm is the reverse of formValuesOf. It drops what the form has hidden.
func (p *draftPage) readForm(entry *config.Outline) {
	p.readFields(entry, "")
	switch p.Tab {
	case "basics":
		entry.Set("rounds", roundSeparator.Split(entry.Get("rounds"), -1)...)
	case "prizes":
		if entry.Get("kind") != string(config.Cash) {
			entry.Set("min").Set("max").Set("payout").Set("collect_within")
		}
		if entry.Get("kind") != string(config.Coupon) {
			entry.Set("expires").Set("codes")
		}
	case "tasks":
		entry.Entries["drops"] = p.readDrops()
	}
}

func (p *draftPage) readFields(entry *config.Outline, prefix string) {
	for _, key := range entry.Keys() {
		switch typed := p.Form.Get(prefix + key); key {
		case "districts", "per":
			entry.Set(key, p.Form.Values[key]...)
		case "start", "end", "expires":
			entry.Set(key, pickedTime.ReplaceAllString(typed, "$1 $2"))
		default:
			entry.Set(key, typed)
		}
	}
}

func (p *draftPage) readDrops() (drops []*config.Outline) {
	for _, prefix := range p.Drops() {
		drop := config.NewOutline("drops")
		p.readFields(drop, prefix+".")
		if chance := drop.Get("chance"); drop.Get("fallback") != "" {
			drop.Set("fallback", "true").Set("chance")
		} else if chance != "" && !strings.ContainsAny(chance, "%％‰") {
			drop.Set("chance", chance+"%")
		}
		if drop.Get("pace") == "rate" { // without a figure it stays, to be refused
			drop.Set("pace", cmp.Or(p.Form.Get(prefix+".rate"), "?/s"))
		}
		if kind := p.Named("prizes", drop.Get("prize")).Get("kind"); kind == string(config.Coupon) || kind == string(config.Item) {
			drop.Set("budget")
		}
		if prefix != p.Form.Get("remove-drop") {
			drops = append(drops, drop)
		}
	}
	if p.Form.Values.Has("add-drop") {
		drops = append(drops, p.newDrop(drops))
	}
	return drops
}
