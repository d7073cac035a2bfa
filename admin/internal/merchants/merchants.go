// Package merchants lists the merchants of all campaigns, and their stores, so that people choose them by name.
//
// A merchant is not stored by itself. It is an id that one or more campaigns use.
package merchants

import (
	"cmp"
	"context"
	"fmt"
	"maps"
	"slices"
	"strings"
	"time"

	lru "github.com/hashicorp/golang-lru/v2"

	"github.com/redrain/redrain/admin/internal/action"
	"github.com/redrain/redrain/admin/internal/campaigns"
	"github.com/redrain/redrain/config"
	"github.com/redrain/redrain/internal/ident"
)

// versionsKept is more than there are drafts.
const versionsKept = 1024

// Service finds merchants and stores.
type Service struct {
	stores action.Stores
	drafts *campaigns.Drafts
	// read spares a till the reading of every draft. A version never changes.
	read *lru.Cache[version, []Merchant]
}

// version is a campaign as it is in force, or names a saved state of a draft.
type version struct {
	published *config.Campaign
	draft     string
	number    int64
	// savedAt tells apart two drafts that had the same id, one after the other.
	savedAt time.Time
}

// New returns the service.
func New(stores action.Stores, drafts *campaigns.Drafts) *Service {
	read, _ := lru.New[version, []Merchant](versionsKept) // it refuses only a size under 1
	return &Service{stores, drafts, read}
}

// Routes returns the service's part of the API.
func (s *Service) Routes() []action.Binding {
	return []action.Binding{action.BindNoInput(listMerchants, s.List), action.Bind(searchStores, s.Stores)}
}

// Merchant is what all campaigns say of one merchant's id.
type Merchant struct {
	ID        string   `json:"id"`
	Names     []string `json:"names" doc:"Campaigns may differ on it."`
	Campaigns []string `json:"campaigns" doc:"The names of the campaigns and drafts that have it."`
	Published bool     `json:"published" doc:"False if only drafts have it, so that it has no coupons yet."`
	Sets      []string `json:"sets" doc:"The sets that hold its stores."`
}

// Name joins the merchant's names.
func (m Merchant) Name() string { return strings.Join(m.Names, " / ") }

// MerchantList holds merchants, by name.
type MerchantList struct {
	Merchants []Merchant `json:"merchants"`
}

// Find returns the merchant with an id. An unknown one is named by it.
func (l MerchantList) Find(id string) Merchant {
	if i := slices.IndexFunc(l.Merchants, func(m Merchant) bool { return m.ID == id }); i >= 0 {
		return l.Merchants[i]
	}
	return Merchant{ID: id, Names: []string{id}}
}

var listMerchants = action.Route("GET /merchants", action.CheckCoupons, "List the merchants of campaigns and drafts; for a clerk, only their own")

// List returns the merchants of the published campaigns and of the drafts.
// A clerk gets only their own, and nothing from drafts.
func (s *Service) List(ctx context.Context, actor action.Actor) (MerchantList, error) {
	if err := listMerchants.Check(actor); err != nil {
		return MerchantList{}, err
	}
	versions, err := s.versions(ctx, actor)
	if err != nil {
		return MerchantList{}, err
	}
	byID := map[string]Merchant{}
	for _, v := range versions {
		for _, m := range s.merchantsOf(ctx, actor, v) {
			if actor.MayView() || m.ID == actor.Merchant {
				seen := byID[m.ID]
				byID[m.ID] = Merchant{m.ID, union(seen.Names, m.Names), union(seen.Campaigns, m.Campaigns), seen.Published || v.published != nil, union(seen.Sets, m.Sets)}
			}
		}
	}
	list := MerchantList{slices.AppendSeq([]Merchant{}, maps.Values(byID))}
	slices.SortFunc(list.Merchants, func(a, b Merchant) int {
		return cmp.Or(cmp.Compare(strings.ToLower(a.Names[0]), strings.ToLower(b.Names[0])), cmp.Compare(a.ID, b.ID))
	})
	return list, ctx.Err()
}

func (s *Service) versions(ctx context.Context, actor action.Actor) (versions []version, err error) {
	published, err := s.stores.Ledger.Published(ctx)
	if err != nil {
		return nil, err
	}
	revisions, _, err := s.stores.Campaigns.SharedRevisions(ctx, published, nil)
	for _, id := range slices.Sorted(maps.Keys(revisions)) {
		versions = append(versions, version{published: revisions[id].Campaign})
	}
	if err != nil || !actor.MayView() {
		return versions, err
	}
	list, err := s.drafts.List(ctx, actor)
	for _, draft := range list.Drafts {
		versions = append(versions, version{draft: draft.ID, number: draft.Version, savedAt: draft.SavedAt})
	}
	return versions, err
}

// merchantsOf passes over what it cannot read, so that one damaged campaign closes no till.
func (s *Service) merchantsOf(ctx context.Context, actor action.Actor, v version) []Merchant {
	if v.published != nil {
		return describe(v.published)
	}
	found, ok := s.read.Get(v)
	if ok {
		return found
	}
	file, err := s.drafts.File(ctx, actor, action.Ref{ID: v.draft})
	if err != nil {
		return nil
	}
	found = describe(readDraft(file))
	s.read.Add(v, found)
	return found
}

// readDraft reads what [describe] needs from a draft, which may have any fault.
func readDraft(file []byte) *config.Campaign {
	outline, err := config.ReadOutline(file)
	if err != nil {
		return &config.Campaign{}
	}
	c := &config.Campaign{ID: outline.Get("id"), Name: outline.Get("name")}
	for _, m := range outline.Entries["merchants"] {
		if ident.Valid(m.Get("id")) {
			c.Merchants = append(c.Merchants, config.Merchant{ID: m.Get("id"), Name: m.Get("name")})
		}
	}
	for _, p := range outline.Entries["prizes"] {
		c.Prizes = append(c.Prizes, config.Prize{ID: p.Get("id"), Kind: config.Kind(p.Get("kind")), Merchant: p.Get("merchant"), RedeemAt: p.Get("redeem_at")})
	}
	for _, t := range outline.Entries["tasks"] {
		task := config.Task{Set: t.Get("pois"), Merchant: t.Get("merchant")}
		for _, drop := range t.Entries["drops"] {
			task.Drops = append(task.Drops, config.Drop{Prize: drop.Get("prize")})
		}
		c.Tasks = append(c.Tasks, task)
	}
	return c
}

// describe lists a campaign's merchants. Their stores are where their coupons are
// redeemed or, for one that is good anywhere, won; and the places of their own tasks.
func describe(c *config.Campaign) (merchants []Merchant) {
	sets, goodAnywhere := map[string][]string{}, map[string]string{}
	add := func(merchant, set string) {
		if set != "" {
			sets[merchant] = union(sets[merchant], []string{set})
		}
	}
	for _, prize := range c.Prizes {
		if add(prize.Merchant, prize.RedeemAt); prize.Kind == config.Coupon && prize.RedeemAt == "" {
			goodAnywhere[prize.ID] = prize.Merchant
		}
	}
	for _, task := range c.Tasks {
		add(task.Merchant, task.Set)
		for _, drop := range task.Drops {
			add(goodAnywhere[drop.Prize], task.Set)
		}
	}
	for _, m := range c.Merchants {
		merchants = append(merchants, Merchant{ID: m.ID, Names: []string{cmp.Or(m.Name, m.ID)}, Campaigns: []string{cmp.Or(c.Name, c.ID)}, Sets: sets[m.ID]})
	}
	return merchants
}

// union keeps the order, and never returns nil.
func union(all, more []string) []string {
	if all == nil {
		all = []string{}
	}
	for _, text := range more {
		if !slices.Contains(all, text) {
			all = append(all, text)
		}
	}
	return all
}

// CheckID examines the merchant of a new clerk. It refuses what is another's name, or their id in other capitals:
// taking that merchant instead would be a guess about who may redeem. It warns of an id that is not published.
func (s *Service) CheckID(ctx context.Context, actor action.Actor, id string) (warning string, err error) {
	list, err := s.List(ctx, actor)
	if err != nil {
		return "", err
	}
	resembles := func(text string) bool { return strings.EqualFold(text, strings.TrimSpace(id)) }
	var meant []string
	for _, m := range list.Merchants {
		switch {
		case m.ID == id && m.Published:
			return "", nil
		case m.ID == id:
			return fmt.Sprintf("only a draft has the merchant %s, so this clerk knows no code until it is published", id), nil
		case resembles(m.ID) || slices.ContainsFunc(m.Names, resembles):
			meant = append(meant, m.ID)
		}
	}
	if meant != nil {
		return "", action.Invalid("merchant", "merchant:near_miss", "must be a merchant's id, with its capitals: not %.70q, but %s", id, strings.Join(meant, " or "))
	}
	return fmt.Sprintf("no campaign has the merchant %s, so this clerk knows no code until one with that id is published", id), nil
}
