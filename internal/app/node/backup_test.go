package node_test

import (
	"bytes"
	"crypto/rand"
	"errors"
	"fmt"
	"os"
	"path"
	"path/filepath"
	"strings"
	"sync"
	"testing"

	"github.com/google/go-cmp/cmp"

	"github.com/redrain/redrain/admin"
	"github.com/redrain/redrain/internal/app/node"
	"github.com/redrain/redrain/internal/dev/apptest"
	"github.com/redrain/redrain/internal/sqldb"
	"github.com/redrain/redrain/internal/testrig"
)

// exportsOf returns what finance and operators would take out of a node.
func exportsOf(t *testing.T, n *apptest.Node) (all []string) {
	c := n.Admin(admin.Grant{Name: "exports-" + rand.Text(), Role: admin.Operator})
	for _, path := range []string{
		"campaigns/spring/books", "campaigns/spring/books/file?format=csv", "campaigns/spring/awards/file?format=csv", "campaigns/spring/history",
		"sets/shops/export", "districts/outlines", "players/blocked", "audit?by=setup", "webhooks?delivery=pending",
	} {
		answer := c.Get("/admin/api/" + path)
		if all = append(all, answer.Body); answer.Status != 200 {
			t.Errorf("%s: %d %s", path, answer.Status, answer.Body)
		}
	}
	return append(all, fmt.Sprint(verify(t, n)))
}

func TestARestoreGivesTheSameExportsInEitherDatabase(t *testing.T) {
	t.Parallel()
	eachTarget(t, "from ", func(t *testing.T, settings node.Settings) {
		if settings.DatabaseURL != "" {
			settings.Cluster.RedisURL = testrig.StartRedis(t).URL()
		}
		source := playEveryPrize(t, settings)
		want, file := exportsOf(t, source), backUp(t, source.Settings)
		source.Draw("late", "k", drawIn("cash")).Want(200, `{"result":"won"}`)
		eachTarget(t, "into ", func(t *testing.T, settings node.Settings) {
			apptest.Must(t, restore(t, settings, file))
			n := apptest.Start(t, settings)
			resumeAll(t, n)
			if diff := cmp.Diff(want, exportsOf(t, n)); diff != "" {
				t.Error(diff)
			}
		})
	})
}

func TestABackupAmidDrawsAndEditsIsConsistent(t *testing.T) {
	t.Parallel()
	if testing.Short() {
		t.Skip("it takes 150 draws and three restores")
	}
	eachTarget(t, "", func(t *testing.T, settings node.Settings) {
		source := playEveryPrize(t, settings)
		var work sync.WaitGroup
		work.Go(func() {
			for i := range 150 {
				source.Draw(fmt.Sprint("p", i), "k", apptest.DrawA).Want(200, `{"result":"won"}`)
				if i%5 == 0 {
					source.Apply(apptest.Edit(everyPrize, "春节", fmt.Sprint("Edit ", i)))
				}
			}
		})
		var files [][]byte
		for i := range 3 {
			apptest.Eventually(t, "more has been won", func() bool { return verify(t, source).Awards > int64(20+30*i) })
			files = append(files, backUp(t, source.Settings))
		}
		work.Wait()
		for _, file := range files {
			target := node.Settings{DataDir: t.TempDir()}
			apptest.Must(t, restore(t, target, file))
			n := apptest.Start(t, target)
			n.Refresh() // builds the catalog from the revision that the ledger names
			verify(t, n)
		}
	})
}

func TestARestoreRefusesServersAndData(t *testing.T) {
	t.Parallel()
	eachTarget(t, "", func(t *testing.T, settings node.Settings) {
		n := apptest.Start(t, settings).OpenTown()
		file := backUp(t, n.Settings)
		wantError(t, restore(t, settings, file), "another server is using")
		if settings.DatabaseURL == "" {
			n.Stop()
			wantError(t, restore(t, settings, file), "move that folder aside")
			return
		}
		elsewhere := node.Settings{DataDir: t.TempDir(), DatabaseURL: settings.DatabaseURL}
		wantError(t, restore(t, elsewhere, file), "CREATE DATABASE")

		name := path.Base(strings.Split(settings.DatabaseURL, "?")[0])
		server := testrig.MySQLURL(t)
		execute(t, server, "DROP DATABASE "+name)
		execute(t, server, "CREATE DATABASE "+name)
		wantError(t, restore(t, elsewhere, file), "stop all nodes")
		n.Stop()
		_, err := node.OpenStores(t.Context(), n.Settings)
		wantError(t, err, "did not finish")

		// The stopped node's folder holds a generation from before.
		apptest.Must(t, restore(t, settings, file))
		if _, err := os.Stat(filepath.Join(settings.DataDir, "segments", "manifest")); !errors.Is(err, os.ErrNotExist) {
			t.Errorf("the old generation is still there: %v", err)
		}
	})
}

func TestANewerStoreIsRefusedAndUntouched(t *testing.T) {
	t.Parallel()
	eachTarget(t, "", func(t *testing.T, settings node.Settings) {
		n := apptest.Start(t, settings).OpenTown()
		n.Stop()
		open := func(file string) *sqldb.DB {
			db, err := sqldb.OpenMySQL(settings.DatabaseURL)
			if settings.DatabaseURL == "" {
				db, err = sqldb.OpenSQLite(t.Context(), filepath.Join(settings.DataDir, file))
			}
			apptest.Must(t, err)
			t.Cleanup(func() { apptest.Must(t, db.Close()) })
			return db
		}
		// The ledger is opened first, and would be migrated if the desk's format were not looked at before.
		ledger := open("ledger.db")
		ledger.MustExec("DELETE FROM ledger_migrations WHERE version_id > 9")
		open("config.db").MustExec("INSERT INTO admin_migrations (version_id, is_applied) VALUES (1000, 1)")
		manifest := readFile(t, settings.DataDir, "segments/manifest")

		_, err := node.OpenStores(t.Context(), n.Settings)
		wantError(t, err, "the admin tables have format 1000")
		server, err := node.Open(t.Context(), n.Settings)
		if err == nil { // MySQL was slow to answer, and the last generation serves meanwhile
			_, err = server.Connect(t.Context())
			apptest.Must(t, server.Close())
		}
		wantError(t, err, "use a newer redrain")
		var format int
		apptest.Must(t, ledger.Get(&format, "SELECT MAX(version_id) FROM ledger_migrations"))
		if format != 9 || !bytes.Equal(manifest, readFile(t, settings.DataDir, "segments/manifest")) {
			t.Errorf("the ledger's format is now %d, or the manifest has changed", format)
		}
	})
}
