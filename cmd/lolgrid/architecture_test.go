package main

import (
	"go/ast"
	"go/parser"
	"go/token"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strconv"
	"strings"
	"testing"
)

const module = "github.com/lolgrid/lolgrid/"

// What the code of each top-level folder must not import, with what lies below it.
var forbiddenImports = map[string][]string{
	"engine": {module + "proto", module + "actors", module + "app", module + "cmd", "charm.land", "os", "net", "crypto/rand"},
	"proto":  {module + "engine", module + "actors", module + "app", module + "cmd", "charm.land", "crypto/rand"},
	"actors": {module + "app", module + "cmd", "charm.land"},
	"app":    {module + "cmd"},
}

// The state machines: all of these folders, and these packages without what lies below them.
var (
	pureFolders  = []string{"engine", "proto"}
	purePackages = []string{"actors/lobby", "actors/lobby/room", "actors/lobby/ringlink", "actors/lobby/command", "actors/lobby/record", "actors/lobby/peer", "actors/lobby/internal/ordered"}
)

// What a state machine must not import.
var impureImports = []string{
	module + "actors/link", module + "actors/network", module + "actors/relay", module + "actors/player", module + "actors/lobby/server",
	"crypto/rand", "log",
}

// What a state machine must not call.
var impure = []string{
	"time.Now", "time.Since", "time.Until", "time.Sleep", "time.After", "time.AfterFunc", "time.NewTimer", "time.NewTicker",
	"net.Dial", "net.Listen", "os.Open", "os.ReadFile", "os.WriteFile",
}

func TestArchitecture(t *testing.T) {
	root := os.DirFS("../..")
	for _, pure := range purePackages {
		if _, err := fs.Stat(root, pure); err != nil {
			t.Error(err)
		}
	}
	for folder, forbidden := range forbiddenImports {
		files := 0
		err := fs.WalkDir(root, folder, func(path string, _ fs.DirEntry, err error) error {
			if err != nil || !strings.HasSuffix(path, ".go") || strings.HasSuffix(path, "_test.go") {
				return err
			}
			files++
			file, err := parser.ParseFile(token.NewFileSet(), "../../"+path, nil, 0)
			if err == nil {
				checkImports(t, path, file, forbidden)
				if slices.Contains(pureFolders, folder) || slices.Contains(purePackages, filepath.ToSlash(filepath.Dir(path))) {
					checkImports(t, path, file, impureImports)
					checkPure(t, path, file)
				}
			}
			return err
		})
		if err != nil || files == 0 {
			t.Errorf("read %d files in %s: %v", files, folder, err)
		}
	}
}

func checkImports(t *testing.T, path string, file *ast.File, forbidden []string) {
	t.Helper()
	for _, spec := range file.Imports {
		imported, _ := strconv.Unquote(spec.Path.Value)
		if slices.ContainsFunc(forbidden, func(tree string) bool { return strings.HasPrefix(imported+"/", tree+"/") }) {
			t.Errorf("%s imports %s", path, imported)
		}
	}
}

func checkPure(t *testing.T, path string, file *ast.File) {
	t.Helper()
	for node := range ast.Preorder(file) {
		switch node := node.(type) {
		case *ast.GoStmt:
			t.Errorf("%s starts a goroutine", path)
		case *ast.SelectorExpr:
			if from, ok := node.X.(*ast.Ident); ok && slices.Contains(impure, from.Name+"."+node.Sel.Name) {
				t.Errorf("%s uses %s.%s", path, from.Name, node.Sel.Name)
			}
		}
	}
}
