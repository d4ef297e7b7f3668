package wordloom_test

import (
	"go/ast"
	"go/parser"
	"go/token"
	"path"
	"path/filepath"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"testing"

	"github.com/wordloom/wordloom/internal/testenv"
)

// libraryFiles parses the source of the packages that keep lets through, by their paths.
func libraryFiles(t *testing.T, keep func(pkg string) bool) map[string]*ast.File {
	files := map[string]*ast.File{}
	list := testenv.Run(t, "go", "list", "-f", `{{if ne .Name "main"}}{{range .GoFiles}}{{$.ImportPath}}/{{.}} {{end}}{{end}}`, "./...")
	for name := range strings.FieldsSeq(list) {
		name = strings.TrimPrefix(name, module+"/")
		if keep(path.Dir(name)) && !strings.HasPrefix(name, "cmd/") {
			files[name] = testenv.Must(parser.ParseFile(token.NewFileSet(), name, nil, 0))(t)
		}
	}
	return files
}

func isPublic(pkg string) bool { return !slices.Contains(strings.Split(pkg, "/"), "internal") }

func receiver(f *ast.FuncDecl) (name string) {
	if f.Recv != nil {
		ast.Inspect(f.Recv.List[0].Type, func(n ast.Node) bool {
			if id, ok := n.(*ast.Ident); ok && name == "" {
				name = id.Name
			}
			return true
		})
	}
	return name
}

func isExported(f *ast.FuncDecl) bool {
	return f.Name.IsExported() && (f.Recv == nil || ast.IsExported(receiver(f)))
}

func TestNoPublicSignatureHasAnInternalType(t *testing.T) {
	for name, file := range libraryFiles(t, isPublic) {
		internal := map[string]bool{}
		for _, spec := range file.Imports {
			pkg := strings.Trim(spec.Path.Value, `"`)
			internal[path.Base(pkg)] = !isPublic(pkg)
		}
		var visit func(n ast.Node) bool
		visit = func(n ast.Node) bool {
			switch n := n.(type) {
			case *ast.FuncDecl:
				if isExported(n) {
					ast.Inspect(n.Type, visit)
				}
				return false
			case *ast.ValueSpec:
				return false
			case *ast.TypeSpec:
				return n.Name.IsExported()
			case *ast.StructType:
				for _, field := range n.Fields.List {
					if len(field.Names) == 0 || field.Names[0].IsExported() {
						ast.Inspect(field.Type, visit)
					}
				}
				return false
			case *ast.SelectorExpr:
				if pkg, ok := n.X.(*ast.Ident); ok && internal[pkg.Name] {
					t.Errorf("%s exposes %s.%s", name, pkg.Name, n.Sel.Name)
				}
			}
			return true
		}
		ast.Inspect(file, visit)
	}
}

func TestTheLibraryNamesNoFlag(t *testing.T) {
	flag := regexp.MustCompile(`(?:^|[ (])(--[a-z%][a-z-]*)`)
	others := []string{"--master", "--deploy-mode", "--name", "--properties-file", "--load-spark-defaults"} // spark-submit's
	for name, file := range libraryFiles(t, func(string) bool { return true }) {
		for n := range ast.Preorder(file) {
			literal, ok := n.(*ast.BasicLit)
			if !ok || literal.Kind != token.STRING {
				continue
			}
			text := testenv.Must(strconv.Unquote(literal.Value))(t)
			inCheckpoints := text == "--from" || strings.Contains(text, "the model of --from")
			if match := flag.FindStringSubmatch(text); match != nil && !inCheckpoints && !slices.Contains(others, match[1]) {
				t.Errorf("%s says %q; see package option", name, text)
			}
		}
	}
}

// An operation is whatever takes a context.
func TestEachOperationHasAnExample(t *testing.T) {
	examples := map[string]bool{}
	for _, name := range testenv.Must(filepath.Glob("*_test.go"))(t) {
		for _, decl := range testenv.Must(parser.ParseFile(token.NewFileSet(), name, nil, 0))(t).Decls {
			if f, ok := decl.(*ast.FuncDecl); ok {
				examples[f.Name.Name] = true
			}
		}
	}
	for _, file := range libraryFiles(t, func(pkg string) bool { return pkg == "." }) {
		for _, decl := range file.Decls {
			f, ok := decl.(*ast.FuncDecl)
			if !ok || !isExported(f) || f.Type.Params.NumFields() == 0 || f.Type.Params.List[0].Names[0].Name != "ctx" {
				continue
			}
			if name := "Example" + strings.TrimPrefix(receiver(f)+"_"+f.Name.Name, "_"); !examples[name] {
				t.Errorf("%s is missing", name)
			}
		}
	}
}
