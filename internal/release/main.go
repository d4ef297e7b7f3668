// Command release builds the archives and wheels that users download. Run it at the root of a checkout.
//
//	go run ./internal/release v1.2.3 [linux/amd64 ...]
package main

import (
	"cmp"
	"crypto/sha256"
	"errors"
	"fmt"
	"log"
	"maps"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
)

const mainPackage = "./cmd/wordloom"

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
	manual, err := manualFiles()
	if err = cmp.Or(err, os.MkdirAll("dist", 0o755)); err != nil {
		return err
	}
	var sums []byte
	for _, target := range targets {
		built, err := build(version, target, manual)
		if err != nil {
			return err
		}
		for _, name := range slices.Sorted(maps.Keys(built)) {
			if err := os.WriteFile(filepath.Join("dist", name), built[name], 0o644); err != nil {
				return err
			}
			sums = fmt.Appendf(sums, "%x  %s\n", sha256.Sum256(built[name]), name)
			log.Print("wrote dist/", name)
		}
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

func manualFiles() (files, error) {
	f := files{}
	err := cmp.Or(f.add("", "*.md"), f.add("docs/", "docs/*"))
	for shell, name := range map[string]string{"bash": "wordloom.bash", "zsh": "_wordloom", "fish": "wordloom.fish", "powershell": "wordloom.ps1"} {
		if err == nil {
			f["completions/"+name], err = goCommand(nil, "run", mainPackage, "completion", shell)
		}
	}
	return f, err
}

// addLicences adds our own, and those of the page, of Go and of every module that is linked.
func (f files) addLicences(env []string) error {
	const format = `{{if eq .ImportPath "runtime"}}go {{.Root}}{{end}}{{with .Module}}{{if not .Main}}{{.Path}} {{.Dir}}{{end}}{{end}}`
	modules, err := goCommand(env, "list", "-deps", "-f", format, mainPackage)
	err = errors.Join(err, f.add("", "LICENSE"), f.add("licences/page/", "view/explore/static/licences.txt"))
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

// compile returns the name and content of the program for a system, with the licences of all that it links.
func compile(version, target string) (name string, program []byte, licences files, err error) {
	system, arch, _ := strings.Cut(target, "/")
	env := []string{"GOOS=" + system, "GOARCH=" + arch}
	name = "wordloom"
	if system == "windows" {
		name += ".exe"
	}
	path := filepath.Join("dist", name)
	defer os.Remove(path)
	if _, err := goCommand(env, "build", "-trimpath", "-ldflags", "-s -w -X main.release="+version, "-o", path, mainPackage); err != nil {
		return "", nil, nil, err
	}
	licences = files{}
	program, err = os.ReadFile(path)
	return name, program, licences, errors.Join(err, licences.addLicences(env))
}

// build returns the archive and the wheel for a system.
func build(version, target string, manual files) (files, error) {
	name, program, licences, err := compile(version, target)
	if err != nil {
		return nil, err
	}
	built := files{}
	content := files{name: program}
	maps.Copy(content, manual)
	maps.Copy(content, licences)
	return built, errors.Join(built.addArchive(version, target, name, content), built.addWheel(version, target, name, program, licences))
}
