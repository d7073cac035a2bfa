package history

import (
	"context"
	"encoding/json"
	"fmt"
	"slices"
	"strconv"
	"strings"
	"time"

	"github.com/redrain/redrain/admin/internal/action"
	"github.com/redrain/redrain/admin/internal/audit"
	"github.com/redrain/redrain/admin/internal/campaigns"
)

const eventsPerPage = 20

// The audited actions that need more than their sentence here.
const (
	publish  = "campaign.publish"
	rollBack = "campaign.rollback"
	restore  = "store.restore"
)

// eventKinds holds the other actions that belong in a campaign's history.
var eventKinds = map[string]string{
	"campaign.pause": "pause", "campaign.resume": "resume", "place.pause": "pause", "place.resume": "resume",
	"campaign.archive": "archive", "campaign.unarchive": "unarchive", restore: "pause",
}

const pausedByRestore = "Restored the database, which paused the campaign"

// TimelineQuery picks a page of a campaign's history.
type TimelineQuery struct {
	action.Ref
	Cursor string `query:"cursor" doc:"The next_cursor of the page before."`
}

// Timeline is a part of a campaign's history, newest first.
type Timeline struct {
	Events     []CampaignEvent `json:"events"`
	NextCursor *string         `json:"next_cursor"`
}

// CampaignEvent is one thing that was done to a campaign.
type CampaignEvent struct {
	Kind    string     `json:"kind" doc:"version, top_up, rollback, pause, resume, archive or unarchive. More may come."`
	At      time.Time  `json:"at"`
	By      string     `json:"by"`
	Via     action.Via `json:"via,omitempty"`
	Text    string     `json:"text" doc:"An English sentence, for people. Its wording may change."`
	Outcome string     `json:"outcome" doc:"As in the audit log. A revision's is always done."`
	Task    string     `json:"task,omitempty" doc:"Of a pause or a resume, unless it is the whole campaign's."`
	POI     string     `json:"poi,omitempty" doc:"Of a pause or a resume of one place."`

	Version     *Version               `json:"version,omitempty"`
	Changes     []campaigns.Difference `json:"changes,omitempty" doc:"From the revision before."`
	RequestedBy string                 `json:"requested_by,omitempty"`
	ApprovedBy  string                 `json:"approved_by,omitempty"`

	// Sentence is Text, with its links.
	Sentence Sentence `json:"-"`
}

var readTimeline = action.Route("GET /campaigns/{id}/timeline", action.View, "List a campaign's revisions, top-ups, rollbacks, pauses and archivings, newest first")

// Timeline returns a page of a campaign's history, in English.
func (s *Service) Timeline(ctx context.Context, actor action.Actor, in TimelineQuery) (Timeline, error) {
	return s.TimelineIn(ctx, actor, in, inEnglish)
}

// TimelineIn merges two lists. The revisions say which versions came into force, even where a
// crash has left their entries unfinished. The audit log has all else, and the order among them.
func (s *Service) TimelineIn(ctx context.Context, actor action.Actor, in TimelineQuery, translate Translate) (Timeline, error) {
	if err := readTimeline.Check(actor); err != nil {
		return Timeline{}, err
	}
	at, err := parseCursor(in.Cursor)
	if err != nil {
		return Timeline{}, err
	}
	// Entries are read first, so that none is of a version that the revisions lack.
	entries, moreEntries, err := s.entriesAbout(ctx, actor, in.ID, at.beforeEntry)
	if err != nil {
		return Timeline{}, err
	}
	history, err := s.campaigns.CampaignHistory(ctx, actor, campaigns.HistoryQuery{Ref: in.Ref, From: at.revision})
	if err != nil {
		return Timeline{}, err
	}
	revisions := history.Revisions // as many as a page holds, or all that are left
	if in.Cursor == "" {
		at.revision = revisions[0].Revision
	} else if at.revision == 0 { // where a clock was set back, entries can sort before the first version
		revisions = nil
	}
	n, events := s.newNarrator(ctx, actor, translate), []CampaignEvent{}
	for len(events) < eventsPerPage && (len(entries) > 0 || len(revisions) > 0 && !moreEntries) {
		if len(revisions) > 0 && comesFirst(revisions[0], entries) {
			entry := entryFor(in.ID, revisions[0])
			if len(entries) > 0 && entries[0].revision == revisions[0].Revision {
				entry, at.beforeEntry, entries = entries[0].AuditEntry, entries[0].ID, entries[1:]
			}
			events = append(events, n.versionEvent(entry, revisions[0]))
			at.revision, revisions = revisions[0].Base, revisions[1:]
			continue
		}
		if event, ok := n.otherEvent(in.ID, entries[0].AuditEntry); ok {
			events = append(events, event)
		}
		at.beforeEntry, entries = entries[0].ID, entries[1:]
	}
	if at.revision == 0 && len(entries) == 0 && !moreEntries {
		return Timeline{Events: events}, nil
	}
	return Timeline{events, new(at.String())}, nil
}

// timelineCursor says where both lists go on.
type timelineCursor struct {
	revision    int64 // 0 once all are listed
	beforeEntry string
}

func (c timelineCursor) String() string { return fmt.Sprintf("%d-%s", c.revision, c.beforeEntry) }

func parseCursor(text string) (c timelineCursor, err error) {
	if text == "" {
		return c, nil
	}
	number, entry, found := strings.Cut(text, "-")
	if c.revision, err = strconv.ParseInt(number, 10, 64); err != nil || !found || c.revision < 0 {
		return c, action.ErrBadCursor
	}
	c.beforeEntry = entry
	return c, nil
}

// loggedEntry is an entry with the revision that it has published, or 0.
type loggedEntry struct {
	audit.AuditEntry
	revision int64
}

func (s *Service) entriesAbout(ctx context.Context, actor action.Actor, campaign, beforeEntry string) (_ []loggedEntry, more bool, _ error) {
	search := audit.Search{About: []string{campaign, ""}, Actions: []string{publish, rollBack}} // a restore has no subject
	search.Page = action.Page{Cursor: beforeEntry, Limit: 2 * eventsPerPage}
	for name := range eventKinds {
		search.Actions = append(search.Actions, name)
	}
	page, err := s.audit.Search(ctx, actor, search)
	return action.DescribeAll(page.Entries, func(entry audit.AuditEntry) loggedEntry {
		return loggedEntry{entry, readState(entry.After).number("revision")}
	}), page.NextCursor != nil, err
}

// comesFirst reports whether a revision is newer than all entries but its own. Clocks are asked only if it has none.
func comesFirst(r campaigns.HistoryEntry, entries []loggedEntry) bool {
	if own := slices.IndexFunc(entries, func(e loggedEntry) bool { return e.revision == r.Revision }); own >= 0 {
		return own == 0 || olderVersion(entries[0], r) // which clocks that differ can put first
	}
	return len(entries) == 0 || olderVersion(entries[0], r) || r.At.Truncate(time.Millisecond).After(entries[0].At)
}

func olderVersion(entry loggedEntry, r campaigns.HistoryEntry) bool {
	return entry.revision != 0 && entry.revision < r.Revision
}

// entryFor stands in for the entry of a revision that has none, or none that was finished.
func entryFor(campaign string, r campaigns.HistoryEntry) audit.AuditEntry {
	before, after := campaigns.StatesOf(r.Base, r.Revision, r.Changes)
	entry := audit.AuditEntry{At: r.At, By: r.Author, Action: publish, Subject: campaign, Outcome: "done"}
	entry.Before, _ = json.Marshal(before) // numbers and texts always encode
	entry.After, _ = json.Marshal(after)
	return entry
}

func (n *narrator) versionEvent(entry audit.AuditEntry, r campaigns.HistoryEntry) CampaignEvent {
	f := n.factsOf(entry)
	f.named["revision"] = Part{Text: strconv.FormatInt(r.Revision, 10)} // its link would lead here
	version, kind := f.classify(r.Revision), "version"
	if entry.Action == rollBack {
		kind = "rollback"
	} else if version.TopUp != nil {
		kind = "top_up"
	}
	event := f.event(kind)
	event.Version, event.Changes, event.RequestedBy, event.ApprovedBy = &version, r.Changes, f.after.text("requested_by"), f.after.text("approved_by")
	return event
}

// otherEvent reports false for a publication, and for a restore that has not paused this campaign.
func (n *narrator) otherEvent(campaign string, entry audit.AuditEntry) (CampaignEvent, bool) {
	if eventKinds[entry.Action] == "" || entry.Subject == "" && entry.Action != restore {
		return CampaignEvent{}, false
	}
	f := n.factsOf(entry)
	event := f.event(eventKinds[entry.Action])
	if entry.Action == restore {
		event.Text = n.translate(pausedByRestore)
		event.Sentence = Sentence{{Text: event.Text}}
		return event, slices.Contains(f.after["paused"], any(campaign)) && !slices.Contains(f.after["paused_before"], any(campaign))
	}
	_, place, _ := strings.Cut(entry.Subject, "/")
	event.Task, event.POI, _ = strings.Cut(place, "/")
	return event, true
}

// event leaves out the campaign's name, which its own history need not repeat.
func (f *facts) event(kind string) CampaignEvent {
	f.named["campaign"] = Part{}
	sentence, _ := f.sentence()
	e := f.entry
	return CampaignEvent{Kind: kind, At: e.At, By: e.By, Via: e.Via, Text: sentence.String(), Outcome: e.Outcome, Sentence: sentence}
}
