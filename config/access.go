package config

import (
	"cmp"
	"slices"
	"strings"
	"time"
	"unicode"

	"github.com/redrain/redrain/config/internal/document"
	"github.com/redrain/redrain/internal/message"
	"github.com/redrain/redrain/internal/spelling"
)

// This file says who may see and play a task, and what a draw must bring.

// Claim says how a player proves that they may draw. It is what a file has, but "" for near, the default.
type Claim string

// The ways to claim.
const (
	ClaimNear     Claim = ""           // by a position within the radius
	ClaimScan     Claim = "scan"       // by the point's code
	ClaimNearScan Claim = "near, scan" // by both
	ClaimAnywhere Claim = "anywhere"   // at no point
	ClaimGrant    Claim = "grant"      // only by the operator, for a player
)

// String returns the claim as a file has it, without brackets.
func (c Claim) String() string { return cmp.Or(string(c), "near") }

// ClaimRadiusOf returns how close a player must come to a point of the task, in metres.
func (c *Campaign) ClaimRadiusOf(task *Task) float64 {
	return cmp.Or(task.ClaimRadiusMeters, c.ClaimRadiusMeters)
}

// NeedsPosition reports whether a draw must be made near its point.
func (c Claim) NeedsPosition() bool { return c == ClaimNear || c == ClaimNearScan }

// NeedsCode reports whether a draw must bring its point's code.
func (c Claim) NeedsCode() bool { return c == ClaimScan || c == ClaimNearScan }

// HasPoints is false for a task that is on no map. Such a task has one point, whose id is "".
func (c Claim) HasPoints() bool { return c != ClaimAnywhere && c != ClaimGrant }

// claim binds one word, or the list [near, scan].
func claim(field *Claim, choices []choice[Claim]) binding {
	words := func(v value) string {
		if !v.given() || v.node.Kind != document.List {
			return spelling.Fold(readOr(v, asWritten, ClaimNear.String()))
		}
		var listed []string
		for _, item := range v.list() {
			listed = append(listed, spelling.Fold(readOr(item, asWritten, "")))
		}
		return strings.Join(slices.Sorted(slices.Values(listed)), ", ")
	}
	yaml := func(words string) string {
		switch Claim(words) {
		case ClaimNear, "near":
			return ""
		case ClaimNearScan:
			return "[" + words + "]"
		}
		return document.QuoteIfNeeded(words)
	}
	return binding{
		typ: typeChoice, choices: oneOf(choices).choices, typed: words, typedYAML: yaml,
		read: func(v value) {
			before, text := v.report.count, words(v)
			switch {
			case text == ClaimNear.String():
			case slices.ContainsFunc(choices, func(c choice[Claim]) bool { return string(c.word) == text }):
				*field = Claim(text)
			case v.report.count == before:
				v.refuse("campaign:not_claim", "%s is no way to claim; write near, scan, [near, scan], anywhere or grant", quote(text))
			}
		},
		print: func() string { return yaml(string(*field)) },
	}
}

// checkClaim refuses the keys that the task's claim has no use for.
func (t *Task) checkClaim(o object) {
	refuse := func(key string) {
		if o.has(key) && !o.get(key).isEmptyList() {
			o.get(key).refuse("campaign:other_claim", "has no use in a task with claim: %s; remove it", t.Claim)
		}
	}
	if !o.accepted("claim") {
		return
	}
	if !t.Claim.NeedsPosition() {
		refuse("claim_radius")
	}
	if !t.Claim.HasPoints() {
		refuse("pois")
		refuse("districts")
		if t.PerDistrict || t.PerPOI {
			o.get("per").refuse("campaign:per_without_points", "can only be round, since a task with claim: %s has no places", t.Claim)
		}
	}
}

// Groups are those that a player's token names. It is comparable, and the zero value is none.
type Groups string

const groupSeparator = "\x1f"

// NewGroups leaves out a name that no audience could hold.
func NewGroups(names ...string) Groups {
	names = slices.DeleteFunc(slices.Clone(names), func(name string) bool { return !isGroupName(name) })
	return Groups(strings.Join(slices.Compact(slices.Sorted(slices.Values(names))), groupSeparator))
}

// Names lists the groups in order.
func (g Groups) Names() []string {
	if g == "" {
		return nil
	}
	return strings.Split(string(g), groupSeparator)
}

// meet reports whether any of the groups is in a sorted audience. An empty audience is everyone.
func (g Groups) meet(audience []string) bool {
	if len(audience) == 0 {
		return true
	}
	for name := range strings.SplitSeq(string(g), groupSeparator) {
		if _, found := slices.BinarySearch(audience, name); found {
			return true
		}
	}
	return false
}

// Admits reports whether a player fits both the campaign's audience and the task's.
// A nil task stands for the whole campaign.
func (c *Campaign) Admits(task *Task, groups Groups) bool {
	return groups.meet(c.Audience) && (task == nil || groups.meet(task.Audience))
}

// AnnouncedAt reports whether players may know of the campaign at a time.
func (c *Campaign) AnnouncedAt(t time.Time) bool { return !t.Before(c.Announce) }

func isGroupName(name string) bool {
	return name != "" && len(name) <= maxIDBytes && !strings.ContainsFunc(name, unicode.IsControl)
}

func parseGroupName(text string) (string, error) {
	if !isGroupName(text) {
		return "", message.New("campaign:not_group", "%s is not a group's name; write the 1 to %d bytes that players' tokens have in their groups claim", quote(text), maxIDBytes)
	}
	return text, nil
}

func (c *Campaign) checkAnnounce(o object) {
	c.announcePosition = o.get("announce").position
	if o.has("announce") && !c.End.IsZero() && !c.Announce.Before(c.End) {
		o.get("announce").refuse("campaign:announce_after_end", "is not before the end, %s, so nobody would see the campaign; move it earlier", c.formatTime(c.End))
	}
}
