// Package exports lists what other modules can use of ours, so that a test can hold us to it.
package exports

import (
	"fmt"
	"go/importer"
	"go/token"
	"go/types"
	"io"
	"maps"
	"os"
	"os/exec"
	"runtime/debug"
	"slices"
	"strings"
)

// List returns one sorted line for each name, method and field of the module in the working folder.
func List(module string) ([]string, error) {
	compiled, err := compile()
	if err != nil {
		return nil, err
	}
	packages := importer.ForCompiler(token.NewFileSet(), "gc", func(path string) (io.ReadCloser, error) { return os.Open(compiled[path]) })
	l := lister{module: module + "/", names: map[*types.TypeName]string{}, lines: map[string]bool{}}
	var objects []types.Object
	for _, path := range slices.Sorted(maps.Keys(compiled)) {
		if !strings.HasPrefix(path, l.module) || strings.Contains(path+"/", "/internal/") {
			continue
		}
		p, err := packages.Import(path)
		if err != nil {
			return nil, err
		}
		for _, name := range p.Scope().Names() {
			if token.IsExported(name) {
				objects = append(objects, p.Scope().Lookup(name))
			}
		}
	}
	for _, o := range objects {
		l.learnName(o)
	}
	for _, o := range objects {
		l.object(o)
	}
	return slices.Sorted(maps.Keys(l.lines)), nil
}

// compile returns the file of each package. It builds as this program was built, to find them cached.
func compile() (map[string]string, error) {
	build, ok := debug.ReadBuildInfo()
	race := ok && slices.Contains(build.Settings, debug.BuildSetting{Key: "-race", Value: "true"})
	cmd := exec.Command("go", "list", fmt.Sprint("-race=", race), "-deps", "-export", "-f", "{{.ImportPath}} {{.Export}}", ".")
	cmd.Stderr = os.Stderr
	list, err := cmd.Output()
	files := map[string]string{}
	for line := range strings.Lines(string(list)) {
		path, file, _ := strings.Cut(strings.TrimSpace(line), " ")
		files[path] = file
	}
	return files, err
}
