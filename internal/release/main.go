// Command release builds the archives that users download. Run it at the root of a checkout.
//
//	go run ./internal/release v1.2.3 [linux/amd64 ...]
package main

import (
	"archive/tar"
	"archive/zip"
	"bytes"
	"cmp"
	"compress/gzip"
	"crypto/sha256"
	"fmt"
	"io/fs"
	"log"
	"maps"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"testing/fstest"
	"time"
)

const program = "./cmd/wordloom"

func main() {
	log.SetFlags(0)
	if len(os.Args) < 2 || !regexp.MustCompile(`^v\d[\w.-]*$`).MatchString(os.Args[1]) {
		log.Fatal("give a version such as v1.2.3, and optionally systems such as linux/amd64")
	}
	targets := os.Args[2:]
	if len(targets) == 0 {
		targets = strings.Fields("linux/amd64 linux/arm64 darwin/amd64 darwin/arm64 windows/amd64 windows/arm64")
	}
	if err := release(os.Args[1], targets); err != nil {
		log.Fatal(err)
	}
}

func release(version string, targets []string) error {
	common, err := commonFiles()
	if err = cmp.Or(err, os.MkdirAll("dist", 0o755)); err != nil {
		return err
	}
	var sums []byte
	for _, target := range targets {
		name, archive, err := build(version, target, common)
		if err = cmp.Or(err, os.WriteFile(filepath.Join("dist", name), archive, 0o644)); err != nil {
			return err
		}
		sums = fmt.Appendf(sums, "%x  %s\n", sha256.Sum256(archive), name)
		log.Print("wrote dist/", name)
	}
	return os.WriteFile(filepath.Join("dist", "SHA256SUMS"), sums, 0o644)
}

func goCommand(env []string, args ...string) ([]byte, error) {
	cmd := exec.Command("go", args...)
	cmd.Env, cmd.Stderr = slices.Concat(os.Environ(), env, []string{"CGO_ENABLED=0"}), os.Stderr
	return cmd.Output()
}

// files maps names in an archive to their content.
type files map[string][]byte

// add copies the files that match a pattern into a folder of the archive.
func (f files) add(folder, pattern string) (err error) {
	paths, _ := filepath.Glob(pattern) // the patterns are valid
	for _, path := range paths {
		if info, _ := os.Stat(path); info != nil && !info.IsDir() && err == nil {
			f[folder+filepath.Base(path)], err = os.ReadFile(path)
		}
	}
	return err
}

func commonFiles() (files, error) {
	f := files{}
	err := cmp.Or(f.add("", "*.md"), f.add("", "LICENSE"), f.add("docs/", "docs/*"), f.add("licences/page/", "view/explore/static/licences.txt"))
	for shell, name := range map[string]string{"bash": "wordloom.bash", "zsh": "_wordloom", "fish": "wordloom.fish", "powershell": "wordloom.ps1"} {
		if err == nil {
			f["completions/"+name], err = goCommand(nil, "run", program, "completion", shell)
		}
	}
	return f, err
}

// addLicences adds those of Go and of every module that is linked.
func (f files) addLicences(env []string) error {
	const format = `{{if eq .ImportPath "runtime"}}go {{.Root}}{{end}}{{with .Module}}{{if not .Main}}{{.Path}} {{.Dir}}{{end}}{{end}}`
	modules, err := goCommand(env, "list", "-deps", "-f", format, program)
	for _, line := range slices.Compact(slices.Sorted(strings.Lines(string(modules)))) {
		module, dir, _ := strings.Cut(strings.TrimSpace(line), " ")
		before := len(f)
		for _, pattern := range []string{"[Ll][Ii][Cc][Ee][Nn]*", "COPYING*", "NOTICE*", "UNLICENSE", "font/gofont/ttfs/README"} {
			err = cmp.Or(err, f.add("licences/"+module+"/", filepath.Join(dir, pattern)))
		}
		if len(f) == before {
			err = cmp.Or(err, fmt.Errorf("%s has no licence file in %s", module, dir))
		}
	}
	return err
}

func build(version, target string, common files) (name string, archive []byte, err error) {
	system, arch, _ := strings.Cut(target, "/")
	env, f := []string{"GOOS=" + system, "GOARCH=" + arch}, maps.Clone(common)
	binary := "wordloom" + map[string]string{"windows": ".exe"}[system]
	path := filepath.Join("dist", binary)
	defer os.Remove(path)
	_, err = goCommand(env, "build", "-trimpath", "-ldflags", "-s -w -X main.release="+version, "-o", path, program)
	if err = cmp.Or(err, f.add("", path), f.addLicences(env)); err != nil {
		return "", nil, err
	}
	name = strings.Join([]string{"wordloom", version, system, arch}, "-")
	tree := fstest.MapFS{}
	for file, data := range f {
		mode := map[bool]fs.FileMode{false: 0o644, true: 0o755}[file == binary]
		tree[name+"/"+file] = &fstest.MapFile{Data: data, Mode: mode, ModTime: fixedTime}
		for dir := filepath.Dir(name + "/" + file); dir != "."; dir = filepath.Dir(dir) {
			tree[filepath.ToSlash(dir)] = &fstest.MapFile{Mode: fs.ModeDir | 0o755, ModTime: fixedTime}
		}
	}
	var out bytes.Buffer
	if system == "windows" {
		w := zip.NewWriter(&out)
		err = cmp.Or(w.AddFS(tree), w.Close())
		return name + ".zip", out.Bytes(), err
	}
	zipper := gzip.NewWriter(&out)
	w := tar.NewWriter(zipper)
	err = cmp.Or(w.AddFS(tree), w.Close(), zipper.Close())
	return name + ".tar.gz", out.Bytes(), err
}

// fixedTime lets one commit always give the same archives.
var fixedTime = time.Date(2000, 1, 1, 0, 0, 0, 0, time.UTC)
