"""The systems on which an extra cannot be installed. pyproject.toml and ./run leave it out there."""

import platform
import sys
import sysconfig


def unbuilt_for(extra: str) -> str | None:
    """Names what it is about this system that an extra has no build for, if anything."""
    system, machine = platform.system(), platform.machine()
    if system == "Windows" and machine == "ARM64" and extra in ("semantic", "postgres"):
        return "Windows on Arm"
    if extra != "semantic":
        return None
    if system == "Darwin" and machine == "x86_64":
        return "Intel Macs"
    if system == "Darwin" and int(platform.mac_ver()[0].partition(".")[0] or 0) < 14:
        return "macOS before 14"
    if "musl" in (sysconfig.get_config_var("HOST_GNU_TYPE") or ""):
        return "Linux with musl, such as Alpine"
    return "Python 3.15 or later" if sys.version_info >= (3, 15) else None
