// Package demo makes up an island, two campaigns and players, in English or Chinese.
// It loads them as it would an operator's files, and plays through the client API.
package demo

import (
	"cmp"
	"context"
	"crypto/rand"
	"embed"
	"errors"
	"maps"
	"slices"
	"strings"
	"sync"
	"time"

	"github.com/redrain/redrain/admin"
	"github.com/redrain/redrain/geo"
	"github.com/redrain/redrain/internal/app/node"
	"github.com/redrain/redrain/internal/app/play"
	"github.com/redrain/redrain/internal/app/token"
	"github.com/redrain/redrain/internal/web"
)

const days = 7

//go:embed campaigns locales
var files embed.FS

var languages = sync.OnceValue(func() *web.Languages { return web.MustReadLanguages(files) })

// Options say where readers will reach the demo, and in what language.
type Options struct {
	URL, ConsoleURL string
	// Language is "zh", or else English.
	Language string
}

// Install makes the demo live on a node that is about to serve.
func Install(ctx context.Context, n *node.Node, o Options) (Tour, error) {
	language := languages().Named(o.Language)
	stores, err := n.Connect(ctx)
	if err != nil {
		return Tour{}, err
	}
	if err := checkUnused(ctx, stores, language); err != nil {
		return Tour{}, err
	}
	land := newIsland(language)
	rain, err := land.load(ctx, stores.Desk)
	if err != nil {
		return Tour{}, err
	}
	campaigns := publisher{desk: stores.Desk, language: language, now: n.Now(), uploaded: map[string]string{}}
	festival, err := campaigns.publish(ctx, "festival.yaml")
	if err != nil {
		return Tour{}, err
	}
	if _, err := campaigns.publish(ctx, "rally.yaml"); err != nil {
		return Tour{}, err
	}
	// A new player each time, since a demo in a kept folder remembers used tries.
	newPlayer := func() (string, error) {
		return stores.Tokens.Sign(token.Player{ID: "guest-" + rand.Text()[:8]}, days*24*time.Hour)
	}
	player, err := newPlayer()
	if err != nil {
		return Tour{}, err
	}
	tour := Tour{
		URL: o.URL, Campaign: festival.Name, language: language,
		Shops: len(land.capital.sets[allShops]), Districts: len(districtNames), RainPoints: rain.Total,
	}
	if err := tour.addLinks(ctx, stores.Desk, o.ConsoleURL); err != nil {
		return Tour{}, err
	}
	start := land.capital.central()
	tour.addSteps(player, start)
	n.HostDemo(play.Demo{Start: geo.Move(start.point, -30, 30), Campaign: festivalID, NewPlayer: newPlayer, Tile: land.tile})
	return tour, n.Refresh(ctx)
}

// host is the actor that the audit log names for all that the demo sets up.
func host() admin.Actor { return admin.Actor{Name: "demo", Role: admin.Owner, Via: admin.ViaCommand} }

// consoleKey returns the key of a sign-in link, for an owner whose password nobody knows.
func consoleKey(ctx context.Context, desk *admin.Desk) (string, error) {
	known, err := desk.Accounts(ctx, host())
	name := host().Name
	if err == nil && !slices.ContainsFunc(known.Accounts, func(a admin.Account) bool { return a.Name == name }) {
		_, err = desk.AddAccount(ctx, host(), admin.NewAccount{Grant: admin.Grant{Name: name, Role: admin.Owner}})
	}
	if err != nil {
		return "", err
	}
	return desk.LinkKey(ctx, host(), admin.Ref{ID: name})
}

// checkUnused keeps the demo out of an operator's database, where its districts would take
// over real points, its cash would be owed, and anyone could get a token for real campaigns.
func checkUnused(ctx context.Context, stores *node.Stores, language *web.Language) error {
	ids, districtsErr := stores.Places.DistrictIDs(ctx)
	sets, setsErr := stores.Places.Sets(ctx)
	published, err := stores.Ledger.Published(ctx)
	if err := cmp.Or(districtsErr, setsErr, err); err != nil {
		return err
	}
	for _, set := range sets {
		ids = append(ids, set.ID)
	}
	foreign := slices.DeleteFunc(slices.Clone(ids), func(id string) bool { return strings.HasPrefix(id, "demo-") })
	if len(ids) == 0 { // an earlier demo would have left places, and a campaign needs none
		foreign = slices.Sorted(maps.Keys(published))
	}
	if len(foreign) > 0 {
		return errors.New(language.T("the database is in use (it holds %q), and the demo would add to it; run the demo without --data and --db, and without REDRAIN_DATA and REDRAIN_DB", foreign[0]))
	}
	return nil
}
