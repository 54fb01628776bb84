package install_test

import (
	"fmt"
	"os"

	"evalnb/install"
)

func ExampleCourse() {
	dir, err := os.MkdirTemp("", "course")
	if err != nil {
		panic(err)
	}
	defer os.RemoveAll(dir)
	fmt.Println(install.Course(dir, false))
	fmt.Println(install.Course(dir, false))
	// Output:
	// 19 <nil>
	// 0 <nil>
}
