"""Finds Java and Gradle on the system, or gets them from conda-forge into the user's cache.

The build hook runs this file before the package is installed, so it imports nothing of ours.
As a script, it runs Gradle with the given arguments.
"""

import os
import re
import shutil
import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import platformdirs

OLDEST_JAVA = 17
OLDEST_GRADLE = {OLDEST_JAVA: (8, 10), 24: (8, 14), 25: (9, 1)}
"""From each version of Java on."""
JAVA_SPEC = "openjdk 21.*"
GRADLE_SPEC = "gradle >=9.1,<10"
JVM_LIBRARY = "*/server/*jvm.*"
SYSTEM_TRUST_STORES = ("/etc/ssl/certs/java/cacerts", "/etc/pki/java/cacerts")


class ToolchainError(RuntimeError):
    pass


def cache_folder() -> Path:
    return Path(os.environ.get("MOADRIFT_CACHE") or platformdirs.user_cache_dir("moadrift"))


def java_home(must_have: str = JVM_LIBRARY) -> Path:
    """A recent Java that has a file matching `must_have`, such as the compiler."""
    home, rejected = _system_java(must_have)
    if home:
        return home
    reason = f"Java {OLDEST_JAVA} or later is needed; found {' and '.join(rejected) or 'none'}"
    prefix = _from_conda_forge(JAVA_SPEC, reason, "install one and set JAVA_HOME")
    return next(prefix.glob("**/lib/jvm/release")).parent


def run_gradle(project: Path, arguments: list[str]) -> None:
    home = java_home("bin/javac*")
    environment = {**os.environ, "JAVA_HOME": str(home)}
    command = [_gradle(environment), "--no-daemon", "--quiet", *arguments]
    if home.is_relative_to(cache_folder()):
        # conda-forge's JDK knows nothing of certificates that were added to the system.
        stores = [store for store in SYSTEM_TRUST_STORES if Path(store).exists()]
        command += [f"-Djavax.net.ssl.trustStore={store}" for store in stores[:1]]
    subprocess.run(command, cwd=project, env=environment, check=True)


def has_java() -> bool:
    """Says whether Java can start with nothing to download."""
    return (cache_folder() / "openjdk" / ".complete").exists() or bool(_system_java(JVM_LIBRARY)[0])


def _system_java(must_have: str) -> tuple[Path | None, list[str]]:
    """Gives the first that will do, and what was wrong with those before it."""
    rejected: list[str] = []
    for origin in ("JAVA_HOME", "PATH"):
        home = os.environ.get(origin) if origin == "JAVA_HOME" else _home_on_path()
        if not home:
            continue
        version = _java_version(Path(home))
        if version >= OLDEST_JAVA and any(Path(home).glob(must_have)):
            return Path(home), rejected
        found = f"Java {version}" if version else "no Java"
        lacking = f" without {must_have}" if version >= OLDEST_JAVA else ""
        rejected.append(f"{found}{lacking} at {home} ({origin})")
    return None, rejected


def _home_on_path() -> str | None:
    """Asks a `java` that is only a shim, as on macOS or under a version manager."""
    if not (on_path := shutil.which("java")):
        return None
    home = Path(on_path).resolve().parent.parent
    if _java_version(home):
        return str(home)
    said = subprocess.run([on_path, "-XshowSettings:properties", "-version"], capture_output=True)
    found = re.search(r"java\.home = (.*\S)", os.fsdecode(said.stderr))
    return found[1] if found else str(home)


def _java_version(home: Path) -> int:
    release = home / "release"
    found = release.is_file() and re.search(r'JAVA_VERSION="(?:1\.)?(\d+)', release.read_text())
    return int(found[1]) if found else 0


def _gradle(environment: dict[str, str]) -> str:
    java = _java_version(Path(environment["JAVA_HOME"]))
    oldest = max(gradle for since, gradle in OLDEST_GRADLE.items() if since <= java)
    if system := shutil.which("gradle"):
        said = subprocess.run([system, "--version"], env=environment, capture_output=True).stdout
        version = re.search(rb"Gradle (\d+)\.(\d+)", said)
        if version and (int(version[1]), int(version[2])) >= oldest:
            return system
    reason = "Building with Java {} needs Gradle {}.{} or later; found none".format(java, *oldest)
    prefix = _from_conda_forge(GRADLE_SPEC, reason, "put one on the PATH", alone=True)
    return str(next(prefix.glob("**/bin/gradle.bat" if os.name == "nt" else "**/bin/gradle")))


def _from_conda_forge(spec: str, reason: str, remedy: str, alone: bool = False) -> Path:
    """Installs a package once. `alone` leaves out its dependencies: Gradle's is another JDK."""
    import asyncio

    from filelock import FileLock

    name = spec.split()[0]
    prefix = cache_folder() / name
    complete = prefix / ".complete"
    if complete.exists():
        return prefix
    try:
        prefix.mkdir(parents=True, exist_ok=True)
        with FileLock(prefix.with_suffix(".lock")):
            if not complete.exists():
                print(f"{reason}. Getting {name} from conda-forge into {prefix}", file=sys.stderr)
                # A thread of its own, because a notebook's event loop is already running.
                with ThreadPoolExecutor(1) as thread:
                    thread.submit(asyncio.run, _install(spec, prefix, alone)).result()
                complete.touch()
    except Exception as failure:
        raise ToolchainError(
            f"{reason}. Getting it from conda-forge failed ({failure}); {remedy}"
        ) from None
    return prefix


async def _install(spec: str, prefix: Path, alone: bool) -> None:
    import rattler

    virtual = rattler.VirtualPackage.detect()
    records = await rattler.solve(["conda-forge"], [spec], virtual_packages=virtual)
    if alone:
        records = [record for record in records if record.name.normalized == prefix.name]
    await rattler.install(records, prefix, show_progress=False)


if __name__ == "__main__":
    try:
        run_gradle(Path.cwd(), sys.argv[1:])
    except subprocess.CalledProcessError as failure:
        sys.exit(failure.returncode)
