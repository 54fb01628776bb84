// Release builds an archive of evalnb for each system, with a file of checksums:
//
//	go run ./install/release [-o DIR] [SYSTEM/ARCH ...]
package main

import (
	"archive/tar"
	"archive/zip"
	"compress/gzip"
	"crypto/sha256"
	"errors"
	"flag"
	"fmt"
	"io"
	"log"
	"os"
	"os/exec"
	"path/filepath"
	"strings"

	"evalnb/internal/atomicfile"
	"evalnb/internal/version"
)

var allTargets = []string{"linux/amd64", "linux/arm64", "darwin/amd64", "darwin/arm64", "windows/amd64"}

func main() {
	log.SetFlags(0)
	out := flag.String("o", "dist", "the `folder` for the archives")
	flag.Parse()
	targets := flag.Args()
	if len(targets) == 0 {
		targets = allTargets
	}
	if err := release(*out, targets); err != nil {
		log.Fatal(err)
	}
}

func release(out string, targets []string) error {
	if err := os.MkdirAll(out, 0o755); err != nil {
		return err
	}
	var sums strings.Builder
	for _, target := range targets {
		name, sum, err := archive(out, target)
		if err != nil {
			return fmt.Errorf("%s: %w", target, err)
		}
		fmt.Fprintf(&sums, "%x  %s\n", sum, name)
		fmt.Println(filepath.Join(out, name))
	}
	return atomicfile.WriteBytes(filepath.Join(out, "SHA256SUMS"), 0o644, []byte(sums.String()))
}

func archive(out, target string) (name string, sum []byte, err error) {
	system, arch, _ := strings.Cut(target, "/")
	folder := fmt.Sprintf("evalnb-%s-%s-%s", version.Number, system, arch)
	stage, err := os.MkdirTemp("", "evalnb-release-")
	if err != nil {
		return "", nil, err
	}
	defer os.RemoveAll(stage)
	if err := assemble(filepath.Join(stage, folder), system, arch); err != nil {
		return "", nil, err
	}
	name, pack := folder+".tar.gz", writeTar
	if system == "windows" {
		name, pack = folder+".zip", writeZip
	}
	hash := sha256.New()
	err = atomicfile.Write(filepath.Join(out, name), 0o644, func(w io.Writer) error { return pack(io.MultiWriter(w, hash), stage) })
	return name, hash.Sum(nil), err
}

// assemble fills dir with the program, the manual, the JupyterHub configuration and the licences.
func assemble(dir, system, arch string) error {
	if err := os.CopyFS(filepath.Join(dir, "docs"), os.DirFS("docs")); err != nil {
		return fmt.Errorf("run this in the project's top folder: %w", err)
	}
	for _, path := range []string{"README.md", "install/jupyterhub_config.py"} {
		if err := copyFile(path, filepath.Join(dir, path)); err != nil {
			return err
		}
	}
	env := append(os.Environ(), "CGO_ENABLED=0", "GOOS="+system, "GOARCH="+arch)
	if err := copyLicences(filepath.Join(dir, "licences"), ".", env); err != nil {
		return err
	}
	build := exec.Command("go", "build", "-ldflags=-s -w", "-trimpath", "-o", dir+string(filepath.Separator), ".")
	build.Env = env
	build.Stderr = os.Stderr
	return build.Run()
}

func copyFile(from, to string) error {
	content, err := os.ReadFile(from)
	if err != nil {
		return err
	}
	return errors.Join(os.MkdirAll(filepath.Dir(to), 0o755), os.WriteFile(to, content, 0o644))
}

func writeTar(w io.Writer, dir string) error {
	compressed := gzip.NewWriter(w)
	files := tar.NewWriter(compressed)
	return errors.Join(files.AddFS(os.DirFS(dir)), files.Close(), compressed.Close())
}

func writeZip(w io.Writer, dir string) error {
	files := zip.NewWriter(w)
	return errors.Join(files.AddFS(os.DirFS(dir)), files.Close())
}
