package cli

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io"
	"log/slog"
	"os"
	"os/user"
	"path/filepath"
	"time"

	"github.com/redrain/redrain/admin"
	"github.com/redrain/redrain/internal/app/node"
	"github.com/redrain/redrain/internal/app/token"
	"github.com/redrain/redrain/internal/redisdb"
	"github.com/redrain/redrain/internal/web"
)

const defaultDataDir = "redrain-data"

// globals are the flags of every command.
type globals struct {
	Data              string        `placeholder:"DIR" help:"Folder for segments and, without --db, the SQLite files; ./redrain-data by default."`
	DB                string        `name:"db" placeholder:"URL" help:"Keep configuration and ledger in MySQL or MariaDB: mysql://user:password@host:3306/name. For a Galera cluster, list its members: a:3306,b:3306,c:3306."`
	Redis             string        `placeholder:"URL" help:"Keep tries, misses and a copy of the counters in Redis or Valkey: redis://host:6379, where a cluster is detected, or redis+sentinel://host1,host2,host3/name."`
	AppSecret         string        `placeholder:"TEXT" help:"Signs players' tokens; at least 32 bytes. By default one is made and kept in the database."`
	PreviousAppSecret string        `placeholder:"TEXT" help:"An older app secret whose tokens are still accepted during a rotation."`
	TokenAudience     string        `placeholder:"NAME" help:"Accept only players' tokens whose aud names this, and write it into the tokens that redrain makes. By default aud is ignored."`
	PublicURL         web.PublicURL `name:"public-url" placeholder:"URL" help:"The address that players use, perhaps with a path; for links, posters and sign-in."`
	JSON              bool          `name:"json" help:"Print the result as one JSON object."`
}

// Validate is called by kong.
func (g *globals) Validate() error {
	if _, err := redisdb.Open(g.Redis); g.Redis != "" && err != nil {
		return fmt.Errorf("--redis: %w", err)
	}
	for flag, secret := range map[string]string{"--app-secret": g.AppSecret, "--previous-app-secret": g.PreviousAppSecret} {
		if err := token.CheckSecret(secret); secret != "" && err != nil {
			return fmt.Errorf("%s: %w", flag, err)
		}
	}
	if err := token.CheckAudience(g.TokenAudience); err != nil {
		return fmt.Errorf("--token-audience: %w", err)
	}
	return nil
}

// env is what a command runs in.
type env struct {
	*globals
	ctx            context.Context
	actor          admin.Actor
	now            func() time.Time
	stdin          io.Reader
	stdout, stderr io.Writer

	stores  *node.Stores // nil until they are opened
	printed bool         // standard output has its one result
}

// commandActor is whoever runs the command. With access to the database, they can do anything.
func commandActor() admin.Actor {
	actor := admin.Actor{Name: "command line", Role: admin.Owner, Via: admin.ViaCommand}
	if account, err := user.Current(); err == nil && account.Username != "" {
		actor.Name = account.Username
	}
	return actor
}

// ask calls one method of the desk and prints the answer, so that the command's JSON is the admin API's.
func ask[In, Out any](e *env, method func(*admin.Desk, context.Context, admin.Actor, In) (Out, error), in In, describe func(*text, Out)) error {
	return show(e, func(d *admin.Desk, ctx context.Context, actor admin.Actor) (Out, error) {
		return method(d, ctx, actor, in)
	}, describe)
}

// show is ask for a method without input.
func show[Out any](e *env, method func(*admin.Desk, context.Context, admin.Actor) (Out, error), describe func(*text, Out)) error {
	stores, err := e.openExisting()
	if err != nil {
		return err
	}
	out, err := method(stores.Desk, e.ctx, e.actor)
	if err != nil {
		return err
	}
	return e.print(out, func(t *text) { describe(t, out) })
}

func (e *env) settings() node.Settings {
	return node.Settings{
		DataDir: cmp.Or(e.Data, defaultDataDir), DatabaseURL: e.DB, Cluster: node.ClusterSettings{RedisURL: e.Redis},
		AppSecret: e.AppSecret, PreviousAppSecret: e.PreviousAppSecret, TokenAudience: e.TokenAudience, PublicURL: e.PublicURL,
		Now: e.now, Logger: slog.New(slog.NewTextHandler(e.stderr, nil)),
	}
}

func (e *env) hasData() (bool, error) { return node.Exists(e.ctx, e.settings()) }

func (e *env) requireData() error {
	switch exists, err := e.hasData(); {
	case err != nil || exists:
		return err
	case e.DB != "":
		return errors.New("the database of --db holds no redrain data; check its name")
	}
	return fmt.Errorf("%s holds no redrain data; name the server's with --data or --db", e.settings().DataDir)
}

// open connects to the stores, and creates them if need be. They stay open until the command ends.
func (e *env) open() (_ *node.Stores, err error) {
	if e.stores == nil {
		e.stores, err = node.OpenStores(e.ctx, e.settings())
	}
	return e.stores, err
}

// openExisting is for commands to which an empty store would give a false
// answer, such as a clean verify of a mistyped folder.
func (e *env) openExisting() (*node.Stores, error) {
	if err := e.requireData(); err != nil {
		return nil, err
	}
	return e.open()
}

// openOrWarn is for commands that may be the first to use a store, but whose result is useless in the wrong one.
// The first run in a wrong folder leaves a store there, so later runs warn too.
func (e *env) openOrWarn() (*node.Stores, error) {
	stores, err := e.open()
	if err == nil && e.isUnused(stores) {
		e.warn("this comes from " + e.storeName() + ", which has no campaign and has not been served; " +
			"a server on other data will not accept it, so name your server's --data or --db")
	}
	return stores, err
}

// isUnused says no where it cannot tell, since the command's result is good with or without a warning.
func (e *env) isUnused(stores *node.Stores) bool {
	if published, err := stores.Ledger.Published(e.ctx); err != nil || len(published) > 0 {
		return false
	}
	servers, err := stores.Ledger.Members(e.ctx)
	return err == nil && len(servers) == 0
}

func (e *env) storeName() string {
	if e.DB != "" {
		return "the database of --db"
	}
	dir, _ := filepath.Abs(e.settings().DataDir) // it has just been opened
	return "the store in " + dir
}

// withScratchStores runs on empty stores, which are deleted afterwards.
func (e *env) withScratchStores(run func(*node.Stores) error) (err error) {
	settings := e.settings()
	settings.DatabaseURL = ""
	if settings.DataDir, err = os.MkdirTemp("", "redrain-"); err != nil {
		return err
	}
	stores, err := node.OpenStores(e.ctx, settings)
	if err == nil {
		err = errors.Join(run(stores), stores.Close())
	}
	return errors.Join(err, os.RemoveAll(settings.DataDir))
}

// input opens a file, or standard input for "-".
func (e *env) input(path string) (io.ReadCloser, error) {
	if path == "-" {
		return io.NopCloser(e.stdin), nil
	}
	return os.Open(path)
}

// fileSize returns -1 for anything but a regular file.
func fileSize(file io.Reader) int64 {
	if f, ok := file.(*os.File); ok {
		if info, err := f.Stat(); err == nil && info.Mode().IsRegular() {
			return info.Size()
		}
	}
	return -1
}
