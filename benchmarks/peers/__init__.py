"""Grades one class with grade and with its peers: python -m benchmarks.peers"""
