"""Reading and making git's blobs, trees and commits."""
